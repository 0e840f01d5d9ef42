package config

import (
	"encoding"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// decode sets the field from a value of the file. Its errors follow the key in a message.
func (s setting) decode(value *yaml.Node) error {
	if collection, ok := s.field.(yaml.Unmarshaler); ok {
		return collection.UnmarshalYAML(value)
	}
	if value.Kind != yaml.ScalarNode {
		return errors.New("must be a single value: " + quoteHint)
	}
	text := value.Value
	switch field := s.field.(type) {
	case encoding.TextUnmarshaler:
		return field.UnmarshalText([]byte(text))
	case *string:
		*field = text
	case *Secret:
		*field = Secret(text)
	case *bool:
		return unmarshal(text, field, "must be true or false")
	case *float64:
		return unmarshal(text, field, "must be a number")
	case *time.Duration:
		return unmarshal(text, field, "must be a duration with its unit, such as 30s, 15m or 6h")
	case *int:
		if strings.Contains(text, ".") { // The library would cut 1.5 to 1.
			return errors.New("must be a whole number")
		}
		return unmarshal(text, field, "must be a whole number")
	default:
		panic("config: " + s.key + " has a type that cannot be decoded")
	}
	return nil
}

// unmarshal replaces the library's error, which repeats the text, with advice. Empty text leaves the field as it is.
func unmarshal[T any](text string, field *T, advice string) error {
	if yaml.Unmarshal([]byte(text), field) != nil {
		return errors.New(advice)
	}
	return nil
}

// decodeFile sets the field from the file that the value names.
func (s setting) decodeFile(value *yaml.Node) error {
	path := value.Value
	if path == "" {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		if !filepath.IsAbs(path) {
			err = errors.Unwrap(err) // The secret itself may have been given in place of its file's name.
		}
		return fmt.Errorf("cannot be read: %w", err)
	}
	return s.decode(scalar(strings.TrimSpace(string(text))))
}

func (s setting) isSecret() bool {
	switch s.field.(type) {
	case *Secret, *Headers:
		return true
	}
	return false
}

func setDefaults(settings []setting) {
	for _, s := range settings {
		if err := s.decode(scalar(s.byDefault)); err != nil {
			panic("config: the default of " + s.key + " " + err.Error())
		}
	}
}

func scalar(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }
