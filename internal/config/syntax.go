package config

import (
	"bytes"
	"os"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Passwords often start with a character that means something to YAML. This file refuses a value
// that YAML would read as something else than was typed, and its errors repeat nothing of the value.

const (
	quoteHint = "if a value starts with one of * & ! @ % # ` | > [ {, or holds a comma or a colon, " +
		"put it in 'single quotes'"
	anchorProblem = "YAML takes & for a name that other values refer to, and none does"
)

var (
	// unknownAnchor matches the one error of the YAML parser that repeats the text.
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	// commentedOut matches a comment that is more likely a value: #abc, with no space.
	commentedOut = regexp.MustCompile(`^#\S`)
	// keyShape matches an unknown key that an error may repeat.
	keyShape     = regexp.MustCompile(`^[a-zA-Z][a-z_.-]*$`)
	standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!map", "!!seq"}
)

func syntaxError(source, problem string) error {
	return &Error{Problem: problem + ": " + quoteHint, Source: source}
}

// readDocument returns the content of a file of settings. With no file, that is an empty mapping.
func readDocument(file string) (*yaml.Node, error) {
	if file == "" {
		return parseYAML(file, nil)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, &Error{Problem: "cannot read the settings: " + err.Error()}
	}
	return parseYAML(file, text)
}

// parseYAML returns the content of a document. Only the anchors that nothing refers to are left in it.
func parseYAML(file string, text []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		anchor := unknownAnchor.FindStringSubmatch(err.Error())
		if anchor == nil {
			return nil, syntaxError(file, err.Error()+" (indent with plain spaces, never with tabs)")
		}
		before, _, _ := bytes.Cut(text, []byte("*"+anchor[1]))
		line := bytes.Count(before, []byte("\n")) + 1
		return nil, syntaxError(lineOf(file, line), "YAML takes * for a reference to another value")
	}
	if len(document.Content) == 0 {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	nodes := flatten(&document)
	for _, node := range nodes {
		if node.Alias != nil {
			node.Alias.Anchor = ""
		}
	}
	for _, node := range nodes {
		if node.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, node.Tag) {
			return nil, syntaxError(lineOf(file, node.Line), "YAML takes ! for the name of a type")
		}
		if node.Value == "" && hasUnusedAnchor(node) {
			return nil, syntaxError(lineOf(file, node.Line), anchorProblem)
		}
	}
	return document.Content[0], nil
}

// lostText returns the problem if YAML has dropped the start of a value or all of it, or else "".
func lostText(name, value *yaml.Node) string {
	if slices.ContainsFunc(flatten(value), hasUnusedAnchor) {
		return anchorProblem
	}
	if isNull(value) && commentedOut.MatchString(name.LineComment+value.LineComment) {
		return "YAML takes # for the start of a comment"
	}
	return ""
}

// mayBeSecret reports whether an unknown key of a mapping may be a piece of a value,
// as in {password: abc,def} or {password:abc}.
func mayBeSecret(mapping, name, value *yaml.Node) bool {
	isInBraces := mapping.Style&yaml.FlowStyle != 0
	return !keyShape.MatchString(name.Value) || isInBraces && isNull(value)
}

// hasUnusedAnchor reports whether a value has lost its start: "&abc def" is read as "def".
func hasUnusedAnchor(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Anchor != "" }

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func flatten(node *yaml.Node) []*yaml.Node {
	nodes := []*yaml.Node{node}
	for _, child := range node.Content {
		nodes = append(nodes, flatten(child)...)
	}
	return nodes
}
