package config

import (
	"reflect"
	"strings"

	"sverka/internal/config/secret"
)

// Redactor returns one that hides every setting of the type Secret or Headers, and the
// passwords that other settings may hold.
func (c *Config) Redactor() secret.Redactor {
	r := secret.New(secretsIn(reflect.ValueOf(c))...).
		With(secret.BasicAuth(c.Token.Username, string(c.Token.Password))).
		With(secret.InCommand(c.Token.SignCommand)...)
	if strings.Contains(c.API.URL, "@") {
		r = r.With(c.API.URL)
	}
	return r
}

func secretsIn(value reflect.Value) (secrets []string) {
	switch {
	case !value.IsValid() || !value.CanInterface():
	case value.Type() == reflect.TypeFor[Secret]():
		return []string{value.String()}
	case value.Type() == reflect.TypeFor[Headers]():
		return secret.InHeaders(value.Interface().(Headers))
	case value.Kind() == reflect.Pointer:
		return secretsIn(value.Elem())
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			secrets = append(secrets, secretsIn(field)...)
		}
	case value.Kind() == reflect.Map, value.Kind() == reflect.Slice:
		for _, element := range value.Seq2() {
			secrets = append(secrets, secretsIn(element)...)
		}
	}
	return secrets
}
