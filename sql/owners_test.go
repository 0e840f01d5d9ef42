package sql_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sverka/internal/testkit/pgtest"
	"sverka/sql"
)

// project is the module's root folder.
var project = os.DirFS("..")

var (
	statementName = regexp.MustCompile(`(?m)^-- name: (\w+)$`)
	sqlComment    = regexp.MustCompile(`--.*`)
	lateParameter = regexp.MustCompile(`\$([4-9]|\d\d+)\b`)
	createdTable  = regexp.MustCompile(`(?i)\bCREATE (?:UNLOGGED )?TABLE (?:IF NOT EXISTS )?sverka\.(\w+)`)
	droppedTable  = regexp.MustCompile(`(?i)\bDROP TABLE sverka\.(\w+)`)
	writtenTable  = regexp.MustCompile(`(?i)\b(?:INSERT\s+INTO|UPDATE|DELETE\s+FROM|MERGE\s+INTO|TRUNCATE(?:\s+TABLE)?|COPY)\s+(?:ONLY\s+)?sverka\.(\w+)`)
	tablesSection = regexp.MustCompile(`(?s)\n## Tables\n(.*?)(?:\n## |$)`)
	tableRow      = regexp.MustCompile("(?m)^\\| (`[^|]+)\\|([^|]*)\\|")
	inBackticks   = regexp.MustCompile("`([^`]+)`")
)

func TestEveryStatementIsUsed(t *testing.T) {
	t.Parallel()
	used := map[string]bool{}
	inspectProduct(t, func(_ string, node ast.Node) { used[queryName(node)] = true })
	for _, name := range captures(statementName, readFiles(t, "sql/queries/*.sql")) {
		if !used[name] {
			t.Errorf("no package uses the statement %s", name)
		}
	}
}

// A reader cannot tell more than a few numbered parameters apart.
func TestAStatementWithOverThreeParametersNamesThem(t *testing.T) {
	t.Parallel()
	inspectProduct(t, func(pkg string, node ast.Node) {
		statement := stringValue(node)
		if name := queryName(node); name != "" {
			statement = sql.Query(name)
		}
		if parameter := lateParameter.FindString(statement); parameter != "" {
			firstLine, _, _ := strings.Cut(statement, "\n")
			t.Errorf("%s: %q has %s: name its parameters, and pass pgx.StrictNamedArgs", pkg, firstLine, parameter)
		}
	})
}

func TestOnlyItsOwnerWritesATable(t *testing.T) {
	t.Parallel()
	owners, writers := documentedOwners(t), actualWriters(t)
	schema := readFiles(t, "sql/*/*.sql")
	dropped := captures(droppedTable, schema)
	tables := slices.DeleteFunc(captures(createdTable, schema), func(table string) bool { return slices.Contains(dropped, table) })
	for _, table := range tables {
		owner, documented := owners[table]
		writer := slices.Sorted(maps.Keys(writers[table]))
		switch {
		case !documented:
			t.Errorf("docs/architecture.md has no row for %s, which is written by %v", table, writer)
		case !slices.Equal(writer, owner):
			t.Errorf("docs/architecture.md gives %s to %v, but it is written by %v", table, owner, writer)
		case len(owner) > 1 && (table != "current_versions" || len(owner) > 2):
			t.Errorf("%s has the owners %v: only current_versions may have two, and any other table one", table, owner)
		}
	}
	for table := range owners {
		if !slices.Contains(tables, table) {
			t.Errorf("docs/architecture.md lists %s, which is no table", table)
		}
	}
}

// documentedOwners returns each table's sorted owners, from the section "Tables" of docs/architecture.md.
func documentedOwners(t *testing.T) map[string][]string {
	t.Helper()
	section := strings.Join(captures(tablesSection, readFiles(t, "docs/architecture.md")), "")
	owners := map[string][]string{}
	for _, row := range tableRow.FindAllStringSubmatch(section, -1) {
		for _, table := range captures(inBackticks, row[1]) {
			owners[table] = append(owners[table], captures(inBackticks, row[2])...)
			slices.Sort(owners[table])
		}
	}
	return owners
}

// actualWriters returns, for each table, the set of packages that write it, with a named statement or with SQL in a Go string.
func actualWriters(t *testing.T) map[string]map[string]bool {
	t.Helper()
	writers := map[string]map[string]bool{}
	inspectProduct(t, func(pkg string, node ast.Node) {
		statement := stringValue(node)
		if name := queryName(node); name != "" {
			statement = sqlComment.ReplaceAllString(sql.Query(name), "")
		}
		if strings.HasSuffix(statement, " WHERE false") { // It changes no row, and only tests whether the server takes writes.
			return
		}
		for _, table := range captures(writtenTable, statement) {
			if writers[table] == nil {
				writers[table] = map[string]bool{}
			}
			writers[table][pkg] = true
		}
	})
	return writers
}

// inspectProduct visits each syntax node of the product's Go files, with the folder of its package.
// Tests, their helpers and the benchmarks may write any table, so they are left out.
func inspectProduct(t *testing.T, visit func(pkg string, node ast.Node)) {
	t.Helper()
	pgtest.Must(t, fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "bench" || name == "internal/testkit" || name != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, readFiles(t, name), parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			visit(path.Dir(name), node)
		}
		return nil
	}))
}

// queryName returns the name in a call sql.Query("name"), or "" for any other node.
func queryName(node ast.Node) string {
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return ""
	}
	if function := types.ExprString(call.Fun); function != "sql.Query" && function != "Query" {
		return ""
	}
	return stringValue(call.Args[0])
}

// stringValue returns the value of a string literal, or "" for any other node.
func stringValue(node ast.Node) string {
	literal, ok := node.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return ""
	}
	value, _ := strconv.Unquote(literal.Value)
	return value
}

// readFiles joins the project's files that match a pattern.
func readFiles(t *testing.T, pattern string) string {
	t.Helper()
	names, err := fs.Glob(project, pattern)
	if len(names) == 0 {
		t.Fatalf("no file matches %s (%v)", pattern, err)
	}
	var all strings.Builder
	for _, name := range names {
		text, err := fs.ReadFile(project, name)
		pgtest.Must(t, err)
		all.Write(append(text, '\n'))
	}
	return all.String()
}

// captures returns the first group of every match.
func captures(pattern *regexp.Regexp, text string) (groups []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}
