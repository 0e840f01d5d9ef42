package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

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
// which wins. environ has the form of os.Environ. The errors are *Error.
func Load(file string, environ []string) (Config, error) {
	c := Default()
	file = cmp.Or(file, usualFile())
	document, err := readDocument(file)
	if err != nil {
		return c, err
	}
	c.addSections(document, environ)

	l := newLoader(file, c.settings())
	if err := l.readSection("", document); err != nil {
		return c, err
	}
	if err := l.readEnvironment(environ); err != nil {
		return c, err
	}
	c.completeAccounts(l.sources)
	return c, firstBroken(c.rules(), l.sources)
}

// usualFile returns the file to read when none is named, or "".
func usualFile() string {
	for _, file := range []string{"config.yaml", "/etc/sverka/config.yaml"} {
		if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
			return file
		}
	}
	return ""
}

// These match the variables that create an account or a webhook. They capture the section, and the name in it.
var (
	accountVariable = regexp.MustCompile(`^(SVERKA_ACCOUNTS_(\w+?))(_TOKEN)?_INN=`)
	webhookVariable = regexp.MustCompile(`^(SVERKA_WEBHOOKS_(\w+))_URL(_FILE)?=`)
)

// addSections adds the accounts and the webhooks that the document or the environment names, with their defaults.
func (c *Config) addSections(document *yaml.Node, environ []string) {
	var named struct{ Accounts, Webhooks map[string]yaml.Node }
	_ = document.Decode(&named) // The loader names what is wrong.
	for _, name := range sectionNames("accounts", named.Accounts, accountVariable, environ) {
		c.Accounts[name] = &Account{}
	}
	for _, name := range sectionNames("webhooks", named.Webhooks, webhookVariable, environ) {
		c.Webhooks[name] = &Webhook{}
	}
	setDefaults(c.settings())
}

func sectionNames(parent string, inFile map[string]yaml.Node, variable *regexp.Regexp, environ []string) []string {
	var names []string
	isInFile := map[string]bool{} // by the section's name in the environment
	for name := range inFile {
		// A URL in the place of a name may hold a key. The loader refuses it without repeating it.
		if !strings.ContainsAny(name, ":/") {
			names = append(names, name)
			isInFile[variableOf(parent+"."+name)] = true
		}
	}
	for _, assignment := range environ {
		match := variable.FindStringSubmatch(assignment)
		if match != nil && !isInFile[match[1]] {
			names = append(names, strings.ToLower(match[2]))
		}
	}
	return names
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

// A loader gives each value of the file and the environment to its setting.
//
// It does not decode the file as a whole, because the errors of yaml.Decoder name no key and repeat the value.
type loader struct {
	file     string
	decoders map[string]func(*yaml.Node) error // by key; a secret also has the key KEY_file
	sections map[string]bool
	sources  map[string]string // for each key that was given, its file and line, or its variable
}

func newLoader(file string, settings []setting) *loader {
	l := &loader{
		file:     file,
		decoders: map[string]func(*yaml.Node) error{},
		sections: map[string]bool{"accounts": true, "webhooks": true},
		sources:  map[string]string{},
	}
	for _, s := range settings {
		l.decoders[s.key] = s.decode
		if s.isSecret() {
			l.decoders[s.key+"_file"] = s.decodeFile
		}
		l.sections[s.key[:strings.LastIndex(s.key, ".")]] = true
	}
	return l
}

// readSection reads the keys of a section. The whole file is the section "".
func (l *loader) readSection(section string, mapping *yaml.Node) error {
	if mapping.Kind != yaml.MappingNode && !isNull(mapping) {
		return &Error{Key: section, Problem: "must hold keys and their values", Source: lineOf(l.file, mapping.Line)}
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name, value := pair[0], pair[1]
		key := strings.TrimPrefix(section+"."+name.Value, ".")
		source := lineOf(l.file, name.Line)
		var err error
		switch {
		case l.decoders[key] != nil:
			err = l.readValue(key, name, value)
		case l.sections[key]:
			l.sources[key] = source
			err = l.readSection(key, value)
		case mayBeSecret(mapping, name, value):
			err = syntaxError(source, "a key here is not a setting (see docs/configuration.md)")
		case value.Kind == yaml.MappingNode && len(value.Content) > 0:
			err = l.readSection(key, value) // The error then names the whole key.
		default:
			err = &Error{Key: key, Problem: "is not a setting: see docs/configuration.md", Source: source}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readValue(key string, name, value *yaml.Node) error {
	source := lineOf(l.file, name.Line)
	if l.sources[key] != "" {
		return &Error{Key: key, Problem: "is set twice: keep one of them", Source: source}
	}
	isSecret := l.decoders[key+"_file"] != nil
	if problem := lostText(name, value); isSecret && problem != "" {
		return syntaxError(source, problem)
	}
	if isNull(value) {
		value = scalar("")
	}
	return l.set(key, cmp.Or(value.Alias, value), source)
}

func (l *loader) readEnvironment(environ []string) error {
	for _, key := range slices.Sorted(maps.Keys(l.decoders)) {
		variable := variableOf(key)
		text, isSet := LookupEnv(environ, variable)
		if !isSet {
			continue
		}
		if err := l.set(key, scalar(text), variable); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) set(key string, value *yaml.Node, source string) error {
	if err := l.decoders[key](value); err != nil {
		return &Error{Key: key, Problem: err.Error(), Source: source}
	}
	l.sources[key] = source
	return nil
}

func lineOf(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }
