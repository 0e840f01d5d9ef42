package server

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/code/rules"
	"sverka/internal/history"
)

// okResponse describes a reply that its handler writes itself, by the schema of each media type.
func okResponse(schemas map[string]*huma.Schema) map[string]*huma.Response {
	ok := &huma.Response{Description: http.StatusText(http.StatusOK), Content: map[string]*huma.MediaType{}}
	for mediaType, schema := range schemas {
		ok.Content[mediaType] = &huma.MediaType{Schema: schema}
	}
	return map[string]*huma.Response{"200": ok}
}

func schemaOf[T any](s *server) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// correctSchemas adds what encoding/json does and huma does not infer from the types: a
// nil pointer to a struct is null, an embedded one leaves its fields out, and an empty Text is null.
// It also lists the verdicts and the reasons.
func correctSchemas(registry huma.Registry) {
	for name, schema := range registry.Map() {
		for _, field := range reflect.VisibleFields(registry.TypeFromRef("#/components/schemas/" + name)) {
			key, options := jsonTag(field)
			property, pointer := schema.Properties[key], field.Type.Kind() == reflect.Pointer
			switch {
			case field.Anonymous && pointer && key == "":
				for _, inner := range reflect.VisibleFields(field.Type.Elem()) {
					optional, _ := jsonTag(inner)
					schema.Required = slices.DeleteFunc(schema.Required, func(required string) bool { return required == optional })
				}
			case property == nil:
			case field.Type == reflect.TypeFor[rules.Verdict]():
				property.Enum = enumOf(rules.Verdicts)
			case field.Type == reflect.TypeFor[[]rules.Reason]():
				property.Items.Enum = enumOf(rules.Reasons)
			case strings.Contains(options, "omit"):
			case field.Type == reflect.TypeFor[history.Text]():
				property.Nullable = true
			case pointer && property.Ref != "":
				property.AnyOf, property.Ref = []*huma.Schema{{Ref: property.Ref}, {Type: huma.TypeNull}}, ""
			}
		}
	}
}

// verdictParam is a verdict in a query. huma refuses a value that its schema does not list.
type verdictParam rules.Verdict

// Schema implements huma.SchemaProvider.
func (verdictParam) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: enumOf(rules.Verdicts)}
}

func enumOf[T ~string](values []T) (enum []any) {
	for _, value := range values {
		enum = append(enum, string(value))
	}
	return enum
}

func jsonTag(field reflect.StructField) (key, options string) {
	key, options, _ = strings.Cut(field.Tag.Get("json"), ",")
	return key, options
}
