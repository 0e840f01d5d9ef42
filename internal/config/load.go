package config

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// usualFiles are tried in turn when none is named.
var usualFiles = []string{"config.yaml", "/etc/sverka/config.yaml"}

// Error names a wrong setting. It never repeats the value, which may be a secret.
type Error struct {
	Key     string
	Problem string
	// Source is the file and line, or the variable, that the value came from.
	Source string
}

func (e *Error) Error() string {
	text := strings.TrimSpace(e.Key + " " + e.Problem)
	if e.Source != "" {
		text = e.Source + ": " + text
	}
	return text
}

// Load reads the file, or with "" the first usual one, and then the environment,
// which wins. That has the form of os.Environ. Its errors are *Error.
func Load(file string, environ []string) (Config, error) {
	c := Default()
	document, file, err := readFile(file)
	if err != nil {
		return c, err
	}
	var named struct{ Accounts, Webhooks map[string]yaml.Node }
	_ = document.Decode(&named) // The walk names what is wrong.
	c.Accounts = namedSections[Account]("accounts", named.Accounts, accountVariable, environ)
	c.Webhooks = namedSections[Webhook]("webhooks", named.Webhooks, webhookVariable, environ)

	settings, given := settersOf(c.all()), map[string]bool{}
	if err := settings.walk(document, "", file, given); err != nil {
		return c, err
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if text, ok := LookupEnv(environ, variableOf(key)); ok {
			if err := settings[key](&yaml.Node{Kind: yaml.ScalarNode, Value: text}); err != nil {
				return c, &Error{Key: key, Problem: err.Error(), Source: variableOf(key)}
			}
			given[key] = true
		}
	}
	c.completeAccounts(given)
	return c, c.validate()
}

// LookupEnv is os.LookupEnv for the given environment.
func LookupEnv(environ []string, name string) (value string, found bool) {
	for _, assignment := range environ {
		if value, found := strings.CutPrefix(assignment, name+"="); found {
			return value, true
		}
	}
	return "", false
}

// variableOf returns the name of a key in the environment.
func variableOf(key string) string {
	return "SVERKA_" + strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(key))
}

// setters has, for each key, the function that sets it. A secret's twin, KEY_file, has one too.
type setters map[string]func(*yaml.Node) error

func settersOf(settings []setting) setters {
	all := setters{}
	for _, s := range settings {
		all[s.key] = func(node *yaml.Node) error { return set(s.value, node) }
		if kind := s.value.Type(); kind == reflect.TypeFor[Secret]() || kind == reflect.TypeFor[Headers]() {
			all[s.key+"_file"] = func(node *yaml.Node) error { return setFromFile(s.value, node.Value) }
		}
	}
	return all
}

// readFile returns the file's content, empty if none is named and none of the usual is there.
func readFile(file string) (content *yaml.Node, name string, err error) {
	content = &yaml.Node{Kind: yaml.MappingNode}
	text, err := os.ReadFile(file)
	if file == "" {
		for _, file = range usualFiles {
			if text, err = os.ReadFile(file); !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return content, "", nil
		}
	}
	if err != nil {
		return nil, "", &Error{Problem: "cannot read the settings: " + err.Error()}
	}
	content, mistake := parseYAML(text)
	if mistake != nil {
		return nil, "", mistake.in(file)
	}
	return content, file, nil
}

// These match the variables that create an account or a webhook. They capture the section, and the name in it.
var (
	accountVariable = regexp.MustCompile(`^(SVERKA_ACCOUNTS_(\w+?))(_TOKEN)?_INN=`)
	webhookVariable = regexp.MustCompile(`^(SVERKA_WEBHOOKS_(\w+))_URL(_FILE)?=`)
)

// namedSections returns a section with its defaults for each name in the file, or in a matching variable.
func namedSections[T any](key string, inFile map[string]yaml.Node, variable *regexp.Regexp, environ []string) map[string]*T {
	names := slices.Collect(maps.Keys(inFile))
	// A URL in the place of a name may hold a key. The walk refuses it without repeating it.
	names = slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, ":/") })
	for _, assignment := range environ {
		match := variable.FindStringSubmatch(assignment)
		if match != nil && !slices.ContainsFunc(names, func(name string) bool { return variableOf(key+"."+name) == match[1] }) {
			names = append(names, strings.ToLower(match[2]))
		}
	}
	sections := map[string]*T{}
	for _, name := range names {
		sections[name] = new(T)
		setDefaults(settingsOf(key+"."+name, sections[name]))
	}
	return sections
}

// walk sets the keys under a node. Both nested and dotted keys will do.
func (s setters) walk(node *yaml.Node, key, file string, seen map[string]bool) error {
	fail := func(problem string) error {
		return &Error{Key: key, Problem: problem, Source: fmt.Sprintf("%s:%d", file, node.Line)}
	}
	if node.ShortTag() == "!!null" {
		node.Value = ""
	}
	if set, ok := s[key]; ok {
		if seen[key] {
			return fail("is set twice")
		}
		seen[key] = true
		if err := set(cmp.Or(node.Alias, node)); err != nil {
			return fail(err.Error())
		}
		return nil
	}
	switch {
	case !s.isSection(key) && (node.Kind != yaml.MappingNode || len(node.Content) == 0):
		return fail("is not a setting: see docs/configuration.md")
	case node.Kind != yaml.MappingNode && node.ShortTag() != "!!null":
		return fail("must hold keys and their values")
	}
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := pair[0], pair[1]
		inner := strings.TrimPrefix(key+"."+name.Value, ".")
		switch isSecret := s[inner+"_file"] != nil; { // Only secrets have such a twin.
		case isSecret && slices.ContainsFunc(flatten(value), hasUnusedAnchor):
			return (&syntaxError{name.Line, anchorProblem}).in(file)
		case isSecret && lostToComment(name, value):
			return (&syntaxError{name.Line, "YAML takes # for the start of a comment"}).in(file)
		case s[inner] == nil && !s.isSection(inner) && mayBeSecret(node, name, value):
			return (&syntaxError{name.Line, "a key here is not a setting (see docs/configuration.md)"}).in(file)
		}
		if err := s.walk(value, inner, file, seen); err != nil {
			return err
		}
	}
	return nil
}

func (s setters) isSection(key string) bool {
	return key == "" || key == "accounts" || key == "webhooks" || slices.ContainsFunc(slices.Collect(maps.Keys(s)), func(k string) bool { return strings.HasPrefix(k, key+".") })
}

// expected says what each plain type of setting must be.
var expected = map[reflect.Type]string{
	reflect.TypeFor[bool]():          "must be true or false",
	reflect.TypeFor[int]():           "must be a whole number",
	reflect.TypeFor[float64]():       "must be a number",
	reflect.TypeFor[time.Duration](): "must be a duration with its unit, such as 30s, 15m or 6h",
}

func set(value reflect.Value, node *yaml.Node) error {
	target := value.Addr().Interface()
	if custom, ok := target.(yaml.Unmarshaler); ok {
		return custom.UnmarshalYAML(node)
	}
	if node.Kind != yaml.ScalarNode {
		return errors.New("must be a single value: " + quoteHint)
	}
	switch text, isText := target.(encoding.TextUnmarshaler); {
	case isText:
		return text.UnmarshalText([]byte(node.Value))
	case value.Kind() == reflect.String:
		value.SetString(node.Value)
	case node.Value == "": // Left empty, a number keeps what it was.
	case yaml.Unmarshal([]byte(node.Value), target) != nil, value.Kind() == reflect.Int && strings.Contains(node.Value, "."):
		return errors.New(expected[value.Type()])
	}
	return nil
}

func setFromFile(value reflect.Value, path string) error {
	if path == "" {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		if !filepath.IsAbs(path) {
			err = errors.Unwrap(err) // The secret itself may have been given for its file's name.
		}
		return fmt.Errorf("cannot be read: %w", err)
	}
	return set(value, &yaml.Node{Kind: yaml.ScalarNode, Value: strings.TrimSpace(string(text))})
}
