package server_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sverka/internal/testkit/pgtest"
)

// referenceLine returns what stands in backticks on the line of docs/reference.md that starts with the text, after that text.
func referenceLine(t *testing.T, reference, start string) string {
	t.Helper()
	_, rest, _ := strings.Cut(reference, "\n"+start)
	line, _, _ := strings.Cut(rest, "\n")
	var names []string
	for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(line, -1) {
		names = append(names, name[1])
	}
	return sorted(names)
}

func sorted(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ", ") }

func TestTheReferenceHasTheRoutesColumnsAndMetrics(t *testing.T) {
	n := newNode(t)
	page, err := os.ReadFile("../../docs/reference.md")
	pgtest.Must(t, err)
	reference := string(page)

	routes := map[string][]string{}
	for route, scope := range scopeOf {
		method, path, _ := strings.Cut(route, " ")
		row := "| `" + scope + "` | `" + method + "` |"
		routes[row] = append(routes[row], strings.TrimPrefix(path, "/v1"))
	}
	for row, paths := range routes {
		pgtest.Equal(t, row, referenceLine(t, reference, row), sorted(paths))
	}

	for _, view := range []string{"code_history", "stock", "stock_history", "discrepancies", "discrepancy_history", "documents"} {
		columns := pgtest.Column[string](t, n.pool,
			"SELECT column_name::text FROM information_schema.columns WHERE table_schema = 'sverka' AND table_name = $1", view)
		pgtest.Equal(t, "the columns of "+view, referenceLine(t, reference, "| `"+view+"` |"), sorted(columns))
	}

	var scrape string
	pgtest.Await(t, "the node leads", func() bool {
		scrape = n.call("GET /metrics", "").is(200).body
		return strings.Contains(scrape, "sverka_backlog_codes")
	})
	for _, metric := range regexp.MustCompile(`# TYPE sverka_(\w+)`).FindAllStringSubmatch(scrape, -1) {
		if !strings.Contains(reference, "`"+metric[1]+"`") && !strings.Contains(reference, "`"+metric[1]+"{") {
			t.Errorf("docs/reference.md lacks the metric %s", metric[1])
		}
	}
}
