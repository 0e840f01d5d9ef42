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

	"sverka/internal/calendar"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"
)

// maxCadence is ten years, in days.
const maxCadence = 3650

// Secret is text that printing hides. Its key has a twin, KEY_file, to read it from a file.
type Secret string

// Format implements fmt.Formatter.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[hidden]") }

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
	if decodeMap(node, (*map[string]Secret)(h)) != nil {
		return wrong
	}
	for name := range *h {
		if !httpguts.ValidHeaderFieldName(name) { // It may be a name and its value run together.
			return wrong
		}
	}
	return nil
}

// Words are a list, which may also be written as text with spaces between them.
type Words []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*c = strings.Fields(node.Value)
	} else if node.Decode((*[]string)(c)) != nil {
		return errors.New("must be a list, such as [one, two]")
	}
	return nil
}

// Cadences are the days between checks by status; 0 is never.
type Cadences map[string]int

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Cadences) UnmarshalYAML(node *yaml.Node) error {
	var written map[string]string
	if node.Value != "daily" && decodeMap(node, &written) != nil {
		return errors.New("must be days by status, such as {RETIRED: 30, WRITTEN_OFF: never}")
	}
	*c = Cadences{}
	for status, text := range written {
		days, err := strconv.Atoi(text)
		switch word := strings.ToLower(text); {
		case word == "never":
			days = 0
		case word == "daily":
			days = 1
		case err != nil || days < 1 || days > maxCadence:
			return fmt.Errorf("must give %s a number of days from 1 to %d, or never", status, maxCadence)
		}
		(*c)[strings.ToUpper(status)] = days
	}
	return nil
}

// Groups are product groups in lower case. Written as text, they have spaces or commas between them.
type Groups []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (g *Groups) UnmarshalYAML(node *yaml.Node) error {
	var words Words
	err := words.UnmarshalYAML(node)
	*g = strings.FieldsFunc(strings.ToLower(strings.Join(words, " ")), func(r rune) bool { return strings.ContainsRune(" ,[]", r) })
	return err
}

// ShelfLives are lengths of time by product group, which is in lower case.
type ShelfLives map[string]time.Duration

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *ShelfLives) UnmarshalYAML(node *yaml.Node) error {
	var ok bool
	if *s, ok = decodeDurations(node, strings.ToLower, 0); !ok {
		return errors.New("must be times by product group, such as {milk: 48h}")
	}
	return nil
}

// StateAges are lengths of time by status, which is in upper case.
type StateAges map[string]time.Duration

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *StateAges) UnmarshalYAML(node *yaml.Node) error {
	var ok bool
	if *s, ok = decodeDurations(node, strings.ToUpper, time.Nanosecond); !ok {
		return errors.New("must be times above zero by status, such as {RETIRED: 2160h} for 90 days")
	}
	return nil
}

func decodeDurations(node *yaml.Node, normalize func(string) string, least time.Duration) (_ map[string]time.Duration, ok bool) {
	var written map[string]string
	if decodeMap(node, &written) != nil {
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

// decodeMap also takes a mapping from text, as the environment gives it, with or without braces.
func decodeMap[V ~string](node *yaml.Node, into *map[string]V) error {
	*into = nil
	if node.Kind == yaml.ScalarNode {
		text := strings.TrimSpace(node.Value)
		if !strings.HasPrefix(text, "{") && !strings.Contains(text, "\n") {
			text = "{" + text + "}"
		}
		var mistake *syntaxError
		if node, mistake = parseYAML([]byte(text)); mistake != nil {
			return mistake
		}
	}
	if slices.ContainsFunc(node.Content, func(n *yaml.Node) bool { return n.ShortTag() == "!!null" || hasUnusedAnchor(n) }) {
		return errors.New("a name has no value, or only a part of it")
	}
	return node.Decode(into)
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
func (z *Timezone) UnmarshalText(text []byte) (err error) {
	if z.Location, err = time.LoadLocation(string(text)); err != nil || len(text) == 0 {
		return errors.New("must be a time zone such as Europe/Moscow")
	}
	return nil
}

// Parse reads a time as people and databases write it, in this zone unless it names another.
func (z Timezone) Parse(text string) (time.Time, bool) { return calendar.Parse(text, z.Location) }
