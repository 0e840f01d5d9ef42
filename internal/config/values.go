package config

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // A container or Windows may have no zone files.

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"sverka/internal/calendar"
	"sverka/internal/secret"
)

// maxCadence is ten years, in days.
const maxCadence = 3650

// Secret is text that printing hides. It can also be read from a file, with the key KEY_file.
type Secret string

// Format implements fmt.Formatter.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, secret.Hidden) }

// MarshalText hides the secret from encoders too.
func (s Secret) MarshalText() ([]byte, error) { return fmt.Append(nil, s), nil }

// Headers are HTTP headers, whose values may well be secrets.
type Headers map[string]Secret

// Reveal returns the headers to send.
func (h Headers) Reveal() map[string]string {
	plain := make(map[string]string, len(h))
	for name, value := range h {
		plain[name] = string(value)
	}
	return plain
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (h *Headers) UnmarshalYAML(node *yaml.Node) error {
	wrong := errors.New("must be names and values, such as {X-Api-Key: abc}: " + quoteHint)
	written, ok := decodeMap[Secret](node)
	if !ok {
		return wrong
	}
	for name := range written {
		if !httpguts.ValidHeaderFieldName(name) { // It may be a name and its value run together.
			return wrong
		}
	}
	*h = written
	return nil
}

// Words are a list, which may also be written as text with spaces between them.
type Words []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (w *Words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*w = strings.Fields(node.Value)
		return nil
	}
	if node.Decode((*[]string)(w)) != nil {
		return errors.New("must be a list, such as [one, two]")
	}
	return nil
}

// Cadences are the days between checks by status; 0 is never.
type Cadences map[string]int

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Cadences) UnmarshalYAML(node *yaml.Node) error {
	*c = Cadences{}
	if node.Value == "daily" {
		return nil
	}
	written, ok := decodeMap[string](node)
	if !ok {
		return errors.New("must be days by status, such as {RETIRED: 30, WRITTEN_OFF: never}")
	}
	for status, text := range written {
		days, ok := parseCadence(text)
		if !ok {
			return fmt.Errorf("must give %s a number of days from 1 to %d, or never", status, maxCadence)
		}
		(*c)[strings.ToUpper(status)] = days
	}
	return nil
}

func parseCadence(text string) (days int, ok bool) {
	switch strings.ToLower(text) {
	case "never":
		return 0, true
	case "daily":
		return 1, true
	}
	days, err := strconv.Atoi(text)
	return days, err == nil && 1 <= days && days <= maxCadence
}

// Groups are product groups in lower case. Written as text, they have spaces or commas between them.
type Groups []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (g *Groups) UnmarshalYAML(node *yaml.Node) error {
	var words Words
	if err := words.UnmarshalYAML(node); err != nil {
		return err
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" ,[]", r) }
	*g = strings.FieldsFunc(strings.ToLower(strings.Join(words, " ")), isSeparator)
	return nil
}

// ShelfLives are lengths of time by product group, which is in lower case.
type ShelfLives map[string]time.Duration

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *ShelfLives) UnmarshalYAML(node *yaml.Node) error {
	lengths, ok := decodeDurations(node, strings.ToLower, 0)
	if !ok {
		return errors.New("must be times by product group, such as {milk: 48h}")
	}
	*s = lengths
	return nil
}

// StateAges are lengths of time by status, which is in upper case.
type StateAges map[string]time.Duration

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *StateAges) UnmarshalYAML(node *yaml.Node) error {
	ages, ok := decodeDurations(node, strings.ToUpper, time.Nanosecond)
	if !ok {
		return errors.New("must be times above zero by status, such as {RETIRED: 2160h} for 90 days")
	}
	*s = ages
	return nil
}

func decodeDurations(node *yaml.Node, normalize func(string) string, least time.Duration) (map[string]time.Duration, bool) {
	written, ok := decodeMap[string](node)
	if !ok {
		return nil, false
	}
	lengths := map[string]time.Duration{}
	for name, text := range written {
		length, err := time.ParseDuration(text)
		if err != nil || length < least {
			return nil, false
		}
		lengths[normalize(name)] = length
	}
	return lengths, true
}

// decodeMap reads names and their values. They may also be one text, as the environment gives them, with or without braces.
func decodeMap[V ~string](node *yaml.Node) (values map[string]V, ok bool) {
	if node.Kind == yaml.ScalarNode {
		text := strings.TrimSpace(node.Value)
		if !strings.HasPrefix(text, "{") && !strings.Contains(text, "\n") {
			text = "{" + text + "}"
		}
		parsed, err := parseYAML("", []byte(text))
		if err != nil {
			return nil, false
		}
		node = parsed
	}
	if slices.ContainsFunc(node.Content, isNull) || slices.ContainsFunc(node.Content, hasUnusedAnchor) {
		return nil, false // A name has no value, or only a part of it.
	}
	err := node.Decode(&values)
	return values, err == nil
}

// Schedule is nil inside when it is turned off.
type Schedule struct{ *calendar.Schedule }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Schedule) UnmarshalText(text []byte) (err error) {
	s.Schedule = nil
	if len(text) > 0 {
		s.Schedule, err = calendar.ParseSchedule(string(text))
	}
	return err
}

// Timezone is a zone by its IANA name.
type Timezone struct{ *time.Location }

// UnmarshalText implements encoding.TextUnmarshaler.
func (z *Timezone) UnmarshalText(text []byte) error {
	zone, err := time.LoadLocation(string(text))
	if err != nil || len(text) == 0 {
		return errors.New("must be a time zone such as Europe/Moscow")
	}
	z.Location = zone
	return nil
}

// Parse reads a time as people and databases write it, in this zone unless it names another.
func (z Timezone) Parse(text string) (time.Time, bool) { return calendar.Parse(text, z.Location) }
