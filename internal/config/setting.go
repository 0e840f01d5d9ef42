package config

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A setting is one field of a Config, with its full key.
type setting struct {
	key        string
	tag        reflect.StructTag
	value      reflect.Value
	reloadable bool
}

// all returns every setting, those of the accounts and the webhooks last.
func (c *Config) all() []setting {
	settings := settingsOf("", c)
	for _, name := range slices.Sorted(maps.Keys(c.Accounts)) {
		settings = append(settings, settingsOf("accounts."+name, c.Accounts[name])...)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Webhooks)) {
		settings = append(settings, settingsOf("webhooks."+name, c.Webhooks[name])...)
	}
	return settings
}

func settingsOf[T any](key string, section *T) []setting {
	return setting{key: key, value: reflect.ValueOf(section).Elem()}.inside()
}

// inside returns the settings of a section, with those of its inner sections.
func (s setting) inside() (settings []setting) {
	for field, value := range s.value.Fields() {
		key := field.Tag.Get("key")
		inner := setting{strings.TrimPrefix(s.key+"."+key, "."), field.Tag, value, cmp.Or(field.Tag.Get("reload"), strconv.FormatBool(s.reloadable)) == "true"}
		switch {
		case key == "":
		case value.Kind() == reflect.Struct && value.Type().Field(0).Tag.Get("key") != "":
			settings = append(settings, inner.inside()...)
		default:
			settings = append(settings, inner)
		}
	}
	return settings
}

func setDefaults(settings []setting) {
	for _, s := range settings {
		s.value.Set(s.parse(s.tag.Get("default")))
	}
}

// parse reads the text of one of the setting's tags as a value of its type.
func (s setting) parse(text string) reflect.Value {
	value := reflect.New(s.value.Type()).Elem()
	if err := set(value, &yaml.Node{Kind: yaml.ScalarNode, Value: text}); err != nil {
		panic("config: a tag of " + s.key + " " + err.Error())
	}
	return value
}
