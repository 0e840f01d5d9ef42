package sql

import (
	"fmt"
	"regexp"
	"strings"

	"sverka/internal/code/field"
)

// statesTable is the only SQL, besides the views, that knows how an answer is stored. A statement
// reads it as FROM {{states}}, and scans the columns status and info into a history.Stored.
// The planner drops the columns that a statement does not use, so they cost nothing.
const statesTable = `(
    SELECT bucket, code_id, lifecycle_num, first_seen_at, status, %s::text AS info,
           left(info ->> 'productName', 200) AS product, coalesce(pg_column_size(info), 0) AS stored_bytes
    FROM sverka.states
) states`

var statesPlaceholder = regexp.MustCompile(`\{\{states( [^}]+)?}}`)

// expandStates replaces each placeholder in a statement by statesTable.
// The placeholder says how much of the answer the column info holds:
//
//	{{states}}              every field of the table in package field
//	{{states indexable}}    the fields that can be indexed, which leaves out a pallet's long list of codes
//	{{states gtin parent}}  the named fields
//	{{states $4}}           the one field whose registry key is in that parameter
//	{{states whole}}        the whole answer
func expandStates(statement string) string {
	return statesPlaceholder.ReplaceAllStringFunc(statement, func(placeholder string) string {
		return fmt.Sprintf(statesTable, selectInfo(strings.TrimSpace(statesPlaceholder.FindStringSubmatch(placeholder)[1])))
	})
}

func selectInfo(part string) string {
	switch {
	case part == "":
		return selectKeys(append(quotedKeys(field.Decoded), "'"+field.ImportMark+"'"))
	case part == "indexable":
		return selectKeys(quotedKeys(field.Indexable))
	case part == "whole":
		return "info"
	case strings.HasPrefix(part, "$"):
		return selectKeys([]string{part + "::text"})
	}
	var fields []*field.Field
	for name := range strings.FieldsSeq(part) {
		f := field.ByName(name)
		if f == nil {
			panic("sql: no field named " + name)
		}
		fields = append(fields, f)
	}
	return selectKeys(quotedKeys(fields))
}

func quotedKeys(fields []*field.Field) (keys []string) {
	for _, f := range fields {
		keys = append(keys, "'"+f.Key+"'")
	}
	return keys
}

// selectKeys returns the expression for an object with only some keys of the answer. Each key is an SQL expression.
func selectKeys(keys []string) string {
	pairs := make([]string, len(keys))
	for i, key := range keys {
		pairs[i] = key + ", info -> " + key
	}
	return "json_build_object(" + strings.Join(pairs, ", ") + ")"
}
