package server_test

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// stranger is a key that is limited to the dairy, beside an account default that has something of every kind.
type stranger struct {
	*node
	key, admin    string
	check, cursor string // of the account default
}

const (
	theirs, ours = 20, 24 // The codes below these numbers are the other account's, and then the dairy's.
	// theirData changes with anything that the key could do to the other account.
	theirData = `SELECT concat(
		(SELECT string_agg(v::text, '' ORDER BY cis) FROM sverka.current_versions v WHERE account = 'default'),
		(SELECT string_agg(p::text, '' ORDER BY lane) FROM sverka.pauses p WHERE account = 'default'),
		(SELECT string_agg(l::text, '' ORDER BY cis) FROM sverka.listed l WHERE account = 'default'),
		(SELECT count(*) FROM sverka.discrepancies WHERE account = 'default' AND accepted),
		(SELECT a::text FROM sverka.accounts a WHERE name = 'default'),
		(SELECT offsets::text FROM sverka.consumers WHERE name = 'erp'))`
)

func newStranger(t *testing.T) stranger {
	t.Helper()
	var settings []string
	for name, value := range (clitest.Env{}).WithDairy() {
		settings = append(settings, name, value)
	}
	s := stranger{node: newNode(t, settings...)}
	s.admin = "Bearer " + s.sverka("key", "add", "admin", "--scope", "admin")
	s.key = "Bearer " + s.sverka("key", "add", "dairy", "--scope", "admin", "--account", "dairy")
	asAdmin := func(what, body string) response { return s.call(what, body, "Authorization", s.admin) }

	s.registry.FailItems("701", func(code string) bool { return code == simulator.Code(1) })
	s.check = asAdmin("POST /v1/checks?wait=60s", codes(0, theirs)).is(202, `"account":"default"`).fields().ID
	s.registry.Intercept(nil)
	asAdmin("POST /v1/checks?wait=60s&account=dairy", codes(theirs, ours)).is(202)
	s.registry.SetFault(simulator.AllWrittenOff)
	asAdmin("POST /v1/checks?wait=60s&max_age=0", codes(2, ours)).is(202)
	s.registry.SetFault(simulator.NoFault)
	s.env.Start(t, simulator.Code(3), "forget", "-").Exits(t, 0)
	asAdmin("PUT /v1/stock?place=their+secret&account=default", codes(4, 8)).is(200)
	asAdmin("PUT /v1/stock?place=fridge&account=dairy", codes(theirs, ours)).is(200)
	s.sverka("index", "add", "gtin")
	s.sverka("pause", "recheck", "--account", "default", "--reason", "their secret")
	s.cursor = asAdmin("GET /v1/changes?consumer=erp", "").is(200, `"account":"default"`).fields().Cursor
	pgtest.Exec(t, s.pool, `INSERT INTO sverka.runs (day, deadline, checked_before, changed_before, failed_before, ended_at)
		VALUES (now(), now(), 0, 0, 0, now())`)
	return s
}

// tries makes a request with the limited key. The reply must have the status and the parts, and nothing of the other account.
func (s stranger) tries(what, body string, status int, parts ...string) response {
	s.Helper()
	r := s.call(what, body, "Authorization", s.key).is(status, parts...)
	for _, secret := range append(apitest.Codes(0, theirs), "default", "their secret", `"erp"`) {
		if strings.Contains(r.body, secret) {
			s.Errorf("%s shows %s: %.1000s", what, secret, r.body)
		}
	}
	return r
}

// isDenied names some of the other account's codes. Each line must be rejected, and the reply must not say whose the code is.
func (s stranger) isDenied(what string, from int) {
	s.Helper()
	const to = 8
	r := s.call(what, codes(from, to), "Authorization", s.key).is(200, fmt.Sprintf(`"rejected":%d`, to-from))
	pgtest.Equal(s, what+": denied lines", strings.Count(r.body, `"code":"other_account"`), to-from)
	pgtest.Lacks(s, r.body, "default", "their secret")
}

func (s stranger) refused(what, body string) {
	s.tries(what, body, 403, "is limited to these accounts: dairy")
}

// routes has what the key tries on each route.
func (s stranger) routes() map[string]func() {
	const other = `{"account": "default"}`
	theirCheck := func(part string) func() { return func() { s.tries("GET /v1/checks/"+s.check+part, "", 404) } }
	operator := func(route string, status int, parts ...string) func() {
		return func() {
			s.tries(route, "", status, parts...)
			if strings.HasPrefix(route, "GET") {
				s.refused(route+"?account=default", "")
			} else {
				s.refused(route, other)
			}
		}
	}
	return map[string]func(){
		"GET /v1/accounts": func() { s.tries("GET /v1/accounts", "", 200, `{"items":["dairy"]}`) },
		"POST /v1/codes": func() {
			s.refused("POST /v1/codes?account=default", codes(100, 101))
			s.isDenied("POST /v1/codes?priority=255", 2)
			s.isDenied("POST /v1/codes?account=dairy", 2)
		},
		"GET /v1/codes": func() {
			s.tries("GET /v1/codes?cis="+url.QueryEscape(simulator.Code(2)), "", 404)
			s.tries("GET /v1/codes?cis="+url.QueryEscape(simulator.Code(theirs)), "", 200, `"account":"dairy"`)
		},
		"POST /v1/codes/lookup": func() {
			s.call("POST /v1/codes/lookup", codes(4, 5), "Authorization", s.key).
				is(200, `"known":false,"place":null,"checked_at":null,"verdict":"unknown"`)
			s.tries("POST /v1/codes/lookup", codes(theirs, ours), 200, `"place":"fridge"`)
		},
		"POST /v1/codes/forget": func() { s.tries("POST /v1/codes/forget", codes(0, theirs), 200, `"forgotten":0,"skipped":20`) },
		"GET /v1/find": func() {
			pgtest.Await(s, "the index has the dairy's codes", func() bool {
				return len(s.tries("GET /v1/find?index=gtin&value="+simulator.Truth(simulator.Code(theirs), 0).GTIN,
					"", 200).fields().Items) == ours-theirs
			})
		},
		"POST /v1/checks": func() {
			s.refused("POST /v1/checks?account=default", codes(0, 1))
			id := s.tries("POST /v1/checks?wait=60s", codes(2, 3), 202, `"account":"dairy"`, `"verdict":"bad"`).fields().ID
			s.call("GET /v1/checks/"+id+"/items", "", "Authorization", s.key).is(200, "WRITTEN_OFF")
		},
		"GET /v1/checks/{id}": theirCheck("?wait=1s"), "GET /v1/checks/{id}/items": theirCheck("/items"),
		"GET /v1/checks/{id}/goods": theirCheck("/goods"), "GET /v1/checks/{id}/report": theirCheck("/report"),
		"GET /v1/checks/{id}/reasons": theirCheck("/reasons"), "GET /v1/checks/{id}/scans": theirCheck("/scans"),
		"POST /v1/checks/{id}/scans":       func() { s.tries("POST /v1/checks/"+s.check+"/scans", codes(0, 1), 404) },
		"POST /v1/checks/{id}/scans/undo":  func() { s.tries("POST /v1/checks/"+s.check+"/scans/undo", codes(0, 1), 404) },
		"POST /v1/checks/{id}/scans/aside": func() { s.tries("POST /v1/checks/"+s.check+"/scans/aside", codes(0, 1), 404) },
		"POST /v1/checks/{id}/again":       func() { s.tries("POST /v1/checks/"+s.check+"/again", "{}", 404) },
		"GET /v1/checks/{id}/others":       theirCheck("/others"),
		"POST /v1/checks/{id}/stock":       func() { s.tries("POST /v1/checks/"+s.check+"/stock", `{"place": "fridge"}`, 404) },
		"POST /v1/checks/{id}/ship":        func() { s.tries("POST /v1/checks/"+s.check+"/ship", `{"force": true}`, 404) },
		"GET /v1/checks":                   operator("GET /v1/checks", 200, `"account":"dairy"`),
		"GET /v1/reasons":                  func() { s.call("GET /v1/reasons", "", "Authorization", s.key).is(200) },
		"GET /v1/changes": func() {
			s.refused("GET /v1/changes?consumer=erp@dairy,default", "")
			page := s.tries("GET /v1/changes?consumer=erp", "", 200).fields()
			pgtest.Equal(s, "the dairy's events", len(page.Events), 2*(ours-theirs))
			s.tries("POST /v1/changes/ack", fmt.Sprintf(`{"consumer": "erp", "cursor": %q}`, page.Cursor), 204)
		},
		"POST /v1/changes/ack": func() {
			s.call("POST /v1/changes/ack", fmt.Sprintf(`{"consumer": "erp", "cursor": %q}`, s.cursor),
				"Authorization", s.key).is(409)
			s.refused("POST /v1/changes/ack", fmt.Sprintf(`{"consumer": "erp@default", "cursor": %q}`, s.cursor))
		},
		"GET /v1/report": func() {
			report := s.tries("GET /v1/report?format=csv", "", 200)
			if strings.Count(report.body, "Written off")+strings.Count(report.body, "WRITTEN_OFF") < ours-theirs {
				s.Errorf("the report lacks the dairy's changes:\n%s", report.body)
			}
			s.refused("GET /v1/report?account=default", "")
		},
		"GET /v1/stock":                operator("GET /v1/stock", 200, `"place":"fridge"`),
		"GET /v1/discrepancies":        operator("GET /v1/discrepancies", 200, `"open":8`),
		"GET /v1/discrepancies/days":   operator("GET /v1/discrepancies/days", 200, `"open":8`),
		"GET /v1/documents":            operator("GET /v1/documents", 200, `"items":[]`),
		"GET /v1/discrepancies/report": func() { s.tries("GET /v1/discrepancies/report?format=csv", "", 200, "fridge") },
		"POST /v1/discrepancies/accept": func() {
			s.tries("POST /v1/discrepancies/accept?note=x", codes(0, ours), 200, `"accepted":8,"skipped":20`)
		},
		"POST /v1/discrepancies/reopen": func() {
			s.tries("POST /v1/discrepancies/reopen", codes(0, ours), 200, `"reopened":8,"skipped":20`)
		},
		"PUT /v1/stock": func() {
			s.refused("PUT /v1/stock?place=their+secret&account=default", codes(theirs, ours))
			s.isDenied("PUT /v1/stock?place=their+secret&force=true", 2)
			s.isDenied("PUT /v1/stock?place=their+secret&dry_run=true", 2)
		},
		"POST /v1/stock/report": func() {
			s.refused("POST /v1/stock/report?place=fridge&account=default", codes(theirs, ours))
			s.tries("POST /v1/stock/report?place=fridge&format=csv", codes(theirs, ours-1), 200, "fridge")
		},
		"POST /v1/stock/add":    func() { s.isDenied("POST /v1/stock/add?place=fridge", 2) },
		"POST /v1/stock/remove": func() { s.isDenied("POST /v1/stock/remove", 4) },
		"GET /v1/status":        operator("GET /v1/status", 200, `"codes":{"waiting":0,"processed":4,"error":0,"forgotten":0`),
		"GET /v1/runs":          operator("GET /v1/runs", 200, `"items":[]`),
		"GET /v1/errors":        operator("GET /v1/errors", 200, `"items":[]`),
		"POST /v1/errors/retry": operator("POST /v1/errors/retry", 200, `"retried":0`),
		"POST /v1/pause":        operator("POST /v1/pause", 204),
		"POST /v1/resume":       operator("POST /v1/resume", 204),
	}
}

func TestALimitedKeyReachesNoOtherAccountOnAnyRoute(t *testing.T) {
	s := newStranger(t)
	routes := s.routes()
	before := pgtest.Value[string](t, s.pool, theirData)
	for _, route := range slices.Sorted(maps.Keys(s.description().responses)) {
		if routes[route] == nil {
			t.Fatalf("%s is not tried with a limited key", route)
		}
		routes[route]()
		pgtest.Equal(t, "the other account after "+route, pgtest.Value[string](t, s.pool, theirData), before)
	}
	s.call("GET /v1/status?account=diary", "", "Authorization", s.admin).is(422, "the accounts are dairy, default")
	s.call("GET /v1/status", "", "Authorization", s.admin).is(200, `"processed":22`, `"account":"default"`, "their secret")
	s.call("GET /metrics", "").is(200, `sverka_codes{account="dairy",state="processed"} 4`,
		`sverka_api_requests_total{account="dairy",result="ok"}`)
}
