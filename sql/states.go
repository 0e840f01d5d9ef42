package sql

import (
	"fmt"
	"regexp"
	"strings"

	"sverka/internal/code/field"
	"sverka/internal/code/packed"
)

// statesTable is the only SQL, besides the views, that reads how an answer is stored. A statement
// reads it as FROM {{states}}, and scans the columns status and info into a history.Stored.
//
// For a packed answer, info is the text that packed.Cut takes, which costs much less than making JSON here.
// A statement that reads many answers of the same products selects whole_info, base_id and diff instead: see history.Unpacker.
const statesTable = `(
    SELECT bucket, code_id, lifecycle_num, first_seen_at, status, base_id, diff,
           CASE WHEN diff IS NULL THEN %[1]s::text END AS whole_info,
           CASE WHEN diff IS NULL THEN %[1]s::text ELSE coalesce(%[2]s, 'its base answer is missing') END AS info,
           coalesce(pg_column_size(whole), pg_column_size(diff), 0) AS stored_bytes
    FROM sverka.states
) states`

const packedText = `(SELECT concat(chr(30), keys, chr(30), vals, chr(30), diff) FROM sverka.base_answers WHERE id = base_id)`

// packedKey selects the one key %[1]s of a packed answer. %[2]s is its slot, or null unless it is one of the usual keys.
// A usual key takes a tenth of the bytes of packedText, and the base is read only if the diff has no value for it.
const packedKey = `CASE WHEN %[2]s IS NULL THEN ` + packedText + `
    ELSE '{"' || %[1]s || '":' || coalesce(sverka.slot('', diff, %[2]s),
        (SELECT coalesce(sverka.slot(vals, diff, %[2]s), 'null') FROM sverka.base_answers WHERE id = base_id)) || '}' END`

var statesPlaceholder = regexp.MustCompile(`\{\{states( [^}]+)?}}`)

// expandStates replaces each placeholder in a statement by statesTable.
// The placeholder says which fields the column info holds at least:
//
//	{{states}}              every field of the table in package field
//	{{states indexable}}    the fields that can be indexed, which leaves out a pallet's long list of codes
//	{{states gtin parent}}  the named fields
//	{{states @key}}         the one field whose registry key is in that parameter
func expandStates(statement string) string {
	return statesPlaceholder.ReplaceAllStringFunc(statement, func(placeholder string) string {
		part := strings.TrimSpace(statesPlaceholder.FindStringSubmatch(placeholder)[1])
		ofPacked := packedText
		if strings.HasPrefix(part, "@") {
			slot := fmt.Sprintf("array_position('{%s}'::text[], %s::text)", strings.Join(packed.UsualKeys(), ","), part)
			ofPacked = fmt.Sprintf(packedKey, part+"::text", slot)
		}
		return fmt.Sprintf(statesTable, selectInfo(part), ofPacked)
	})
}

func selectInfo(part string) string {
	switch {
	case part == "":
		return selectKeys(append(quotedKeys(field.Decoded), "'"+field.ImportMark+"'"))
	case part == "indexable":
		return selectKeys(quotedKeys(field.Indexable))
	case strings.HasPrefix(part, "@"):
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
		pairs[i] = key + ", whole -> " + key
		if key == "'"+field.ProductName.Key+"'" {
			pairs[i] = fmt.Sprintf("%s, left(whole ->> %[1]s, %d)", key, field.MaxProductLength)
		}
	}
	return "json_build_object(" + strings.Join(pairs, ", ") + ")"
}
