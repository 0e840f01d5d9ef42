package config

import (
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

// A setting is one field of a Config, with its full key.
type setting struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

// all returns every setting, the webhooks' last.
func (c *Config) all() (settings []setting) {
	for section, fields := range reflect.ValueOf(c).Elem().Fields() {
		if name := section.Tag.Get("key"); name != "" {
			settings = append(settings, settingsOf(name, fields)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Webhooks)) {
		settings = append(settings, c.Webhooks[name].all(name)...)
	}
	return settings
}

func (w *Webhook) all(name string) []setting {
	return settingsOf("webhooks."+name, reflect.ValueOf(w).Elem())
}

func settingsOf(section string, fields reflect.Value) (settings []setting) {
	for field, value := range fields.Fields() {
		settings = append(settings, setting{section + "." + field.Tag.Get("key"), field.Tag, value})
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
