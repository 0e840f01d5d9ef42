// Package sql holds sverka's schema and statements as embedded .sql files, and
// brings a database's schema up to date.
package sql

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

//go:embed migrations/*.sql queries/*.sql
var files embed.FS

// Query returns the statement that follows the line "-- name: <name>" in
// queries/. It panics if there is none, so call it when a package starts.
//
// The statements belong to sverka's own packages and change with its tables.
func Query(name string) string {
	query, ok := queries()[name]
	if !ok {
		panic("sql: no query named " + name)
	}
	return query
}

var queries = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	for _, file := range read("queries") {
		for _, section := range strings.Split("\n"+file, "\n-- name: ")[1:] {
			name, _, _ := strings.Cut(section, "\n")
			if byName[name] != "" {
				panic("sql: two queries named " + name)
			}
			// The name stays in the text, where pg_stat_activity shows it.
			byName[name] = "-- name: " + expandVersions(expandStates(strings.TrimSpace(section)))
		}
	}
	return byName
})

// read returns the files of an embedded folder in the order of their names.
func read(dir string) []string {
	names, _ := fs.Glob(files, dir+"/*.sql")
	texts := make([]string, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name)
		texts[i] = string(text)
	}
	return texts
}
