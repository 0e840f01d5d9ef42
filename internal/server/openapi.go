package server

import (
	"maps"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/code/field"
	"sverka/internal/code/rules"
	"sverka/internal/history"
	"sverka/internal/lookup"
	"sverka/internal/message"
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

// correctSchemas adds what huma cannot infer from the types: a nil pointer to a struct is null, an empty
// history.Text is null, a state has the fields of package field, and verdicts and reasons are enums.
func correctSchemas(registry huma.Registry) {
	state := registry.Schema(reflect.TypeFor[field.State](), false, "")
	addStateFields(state)
	registry.Map()["ErrorModel"].Properties["message"] = registry.Schema(reflect.TypeFor[message.Message](), true, "")
	for name, schema := range registry.Map() {
		goType := registry.TypeFromRef("#/components/schemas/" + name)
		for _, member := range reflect.VisibleFields(goType) {
			key, options := jsonTag(member)
			property := schema.Properties[key]
			switch {
			case key == "-" && member.Type == reflect.TypeFor[*field.State]():
				inlineState(state, schema, goType == reflect.TypeFor[lookup.Version]())
			case property == nil: // The member is not in the JSON.
			case member.Type == reflect.TypeFor[rules.Verdict]():
				property.Enum = enumOf(rules.Verdicts)
			case member.Type == reflect.TypeFor[[]rules.Reason]() && key == "was":
				property.Items.Enum = enumOf(rules.Discrepancies)
			case member.Type == reflect.TypeFor[[]rules.Reason]():
				property.Items.Enum = enumOf(rules.Reasons)
			case member.Type == reflect.TypeFor[rules.Reason]():
				property.Enum = enumOf(rules.Discrepancies)
			case strings.Contains(options, "omit"): // An empty value is left out, so it is never null.
			case member.Type == reflect.TypeFor[history.Text]():
				property.Nullable = true
			case member.Type.Kind() == reflect.Pointer && property.Ref != "":
				property.AnyOf = []*huma.Schema{{Ref: property.Ref}, {Type: huma.TypeNull}}
				property.Ref = ""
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

// reasonParam is a reason of a verdict in a query.
type reasonParam rules.Reason

// Schema implements huma.SchemaProvider.
func (reasonParam) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: enumOf(rules.Reasons)}
}

func enumOf[T ~string](values []T) (enum []any) {
	for _, value := range values {
		enum = append(enum, string(value))
	}
	return enum
}

// addStateFields describes the keys that field.State writes for the rows of its table.
func addStateFields(schema *huma.Schema) {
	for _, f := range field.All {
		property := &huma.Schema{Type: huma.TypeString, Nullable: true}
		switch {
		case f.Kind.IsList():
			property = &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}}
		case f.Kind.IsFlag():
			property = &huma.Schema{Type: huma.TypeBoolean}
		case f.Kind == field.OptionalBool:
			property.Type = huma.TypeBoolean
		case f.Kind == field.Sale:
			property.Type = huma.TypeObject
			property.Properties = map[string]*huma.Schema{}
			property.Required = field.SaleKeys[:]
			for _, key := range field.SaleKeys {
				property.Properties[key] = &huma.Schema{Type: huma.TypeNumber, Nullable: true}
			}
		}
		schema.Properties[f.Name] = property
		schema.Required = append(schema.Required, f.Name)
	}
}

// inlineState adds a state's keys to an object that writes them among its own. A version always
// has them, and a code only after its first answer.
func inlineState(state, schema *huma.Schema, required bool) {
	maps.Copy(schema.Properties, state.Properties)
	if required {
		schema.Required = append(schema.Required, state.Required...)
	}
}

func jsonTag(member reflect.StructField) (key, options string) {
	key, options, _ = strings.Cut(member.Tag.Get("json"), ",")
	return key, options
}
