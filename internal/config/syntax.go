package config

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// quoteHint ends the message about a value that YAML does not take as plain text.
const quoteHint = "if a value starts with one of * & ! @ % # ` | > [ {, or holds a comma or a colon, put it in 'single quotes'"

// syntaxError is a mistake in YAML. It repeats nothing of the text.
type syntaxError struct {
	line    int // 0 if the problem names it, or it is unknown
	problem string
}

func (e *syntaxError) Error() string { return e.problem + ": " + quoteHint }

func (e *syntaxError) in(file string) *Error {
	if e.line > 0 {
		file = fmt.Sprintf("%s:%d", file, e.line)
	}
	return &Error{Problem: e.Error(), Source: file}
}

// unknownAnchor is the one error of the YAML parser that repeats the text.
var unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)

// parseYAML returns the content of a document, which is an empty mapping if it has none. It refuses
// a value that YAML would read as something else than was typed: !abc and &abc are both empty.
func parseYAML(text []byte) (*yaml.Node, *syntaxError) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		if anchor := unknownAnchor.FindStringSubmatch(err.Error()); anchor != nil {
			before, _, _ := bytes.Cut(text, []byte("*"+anchor[1]))
			return nil, &syntaxError{bytes.Count(before, []byte("\n")) + 1, "YAML takes * for a reference to another value"}
		}
		return nil, &syntaxError{problem: err.Error()}
	}
	nodes := flatten(&document)
	for _, node := range nodes {
		if node.Alias != nil {
			node.Alias.Anchor = "" // So the anchors that are left are those that nothing uses.
		}
	}
	for _, node := range nodes {
		if node.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, node.Tag) {
			return nil, &syntaxError{node.Line, "YAML takes ! for the name of a type"}
		} else if node.Value == "" && hasUnusedAnchor(node) {
			return nil, &syntaxError{node.Line, anchorProblem}
		}
	}
	return append(document.Content, &yaml.Node{Kind: yaml.MappingNode})[0], nil
}

var standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!map", "!!seq"}

const anchorProblem = "YAML takes & for a name that other values refer to, and none does"

// hasUnusedAnchor reports whether a value has lost its start: "&abc def" is read as "def".
func hasUnusedAnchor(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Anchor != "" }

func flatten(node *yaml.Node) []*yaml.Node {
	nodes := []*yaml.Node{node}
	for _, child := range node.Content {
		nodes = append(nodes, flatten(child)...)
	}
	return nodes
}

// commentedOut matches a comment that is more likely a value: #abc, with no space.
var commentedOut = regexp.MustCompile(`^#\S`)

// lostToComment reports whether a key's whole value was taken for a comment.
func lostToComment(key, value *yaml.Node) bool {
	return value.ShortTag() == "!!null" && commentedOut.MatchString(key.LineComment+value.LineComment)
}

// keyShape matches what may be repeated of a key that is no setting.
var keyShape = regexp.MustCompile(`^[a-zA-Z][a-z_.-]*$`)

// mayBeSecret reports whether an unknown key of a mapping may be a piece of a value,
// as in {password: abc,def} or {password:abc}.
func mayBeSecret(mapping, key, value *yaml.Node) bool {
	return !keyShape.MatchString(key.Value) || mapping.Style&yaml.FlowStyle != 0 && value.ShortTag() == "!!null"
}
