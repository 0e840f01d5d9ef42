package server_test

import (
	"testing"

	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// newGroup starts a node with the accounts default and dairy. The settings come after theirs.
func newGroup(t *testing.T, settings ...string) *company {
	t.Helper()
	c := newStoppedCompany(t)
	c.env = c.env.WithDairy().With(settings...)
	c.start()
	return c
}

func TestOursMeansOnlyTheAccountsOfTheKey(t *testing.T) {
	c := newGroup(t)
	admin := c.newKey("admin", "--scope", "admin")
	dairy := c.newKey("dairy", "--scope", "write", "--account", "dairy")
	both := c.newKey("both", "--scope", "write", "--account", "dairy,default")
	c.knows(goods{Status: "INTRODUCED", Owner: clitest.DairyINN}, shoe(1))
	c.knows(goods{Status: "INTRODUCED", Owner: clitest.DefaultINN}, shoe(2), shoe(3))
	const check = "POST /v1/checks?wait=60s&owner=ours"
	shoes := body(shoe(1), shoe(2), shoe(3))

	reply := dairy.call(check, shoes).is(202, `"owner":"`+clitest.DairyINN+`"`, `"ok":1`, `"bad":2`)
	pgtest.Lacks(t, reply.body, clitest.DefaultINN)
	pgtest.Equal(t, "the dairy's events with our owner", dairy.events("consumer=a&owner=ours"), 1)
	pgtest.Equal(t, "those with a wrong one", dairy.events("consumer=b&becomes=wrong_owner"), 2)

	for _, key := range []keyHolder{admin, both} {
		key.call(check, shoes).is(202, `"ok":3`)
		pgtest.Equal(t, "all events with our owner", key.events("consumer=c&owner=ours"), 3)
	}
}

func TestAMissingTaxNumberIsNotToldToAnotherAccount(t *testing.T) {
	c := newGroup(t, "ACCOUNTS_DEFAULT_INN", "", "TOKEN_INN", "")
	admin := c.newKey("admin", "--scope", "admin")
	dairy := c.newKey("dairy", "--scope", "write", "--account", "dairy")

	admin.call("POST /v1/checks?owner=ours", body(shoe(1))).is(422, "accounts.default.inn")
	dairy.call("POST /v1/checks?owner=ours", body(shoe(1))).is(202, `"owner":"`+clitest.DairyINN+`"`)
	dairy.call("GET /v1/changes?consumer=erp&owner=ours&becomes=wrong_owner", "").is(200)
	pgtest.Lacks(t, dairy.call("GET /v1/discrepancies", "").body, "default")
}

func TestAKeyWhoseAccountIsGoneLearnsOfNoOther(t *testing.T) {
	c := newGroup(t)
	water := c.newKey("water", "--scope", "admin", "--account", "dairy")
	pgtest.Exec(t, c.pool, "UPDATE sverka.api_keys SET accounts = '{water}'")

	for route, request := range map[string]string{
		"GET /v1/status?account=water":            "",
		"GET /v1/checks?account=water":            "",
		"GET /v1/changes?consumer=erp@water":      "",
		"GET /v1/changes?consumer=erp&owner=ours": "",
		"POST /v1/codes?account=water":            body(shoe(1)),
		"POST /v1/checks?owner=ours":              body(shoe(1)), // With no tax number, any owner would pass.
		"POST /v1/pause":                          `{"account": "water"}`,
	} {
		pgtest.Lacks(t, water.call(route, request).is(422, "water").body, "dairy", "default")
	}
}

func TestACheckDoesNotNameTheAccountOfAnotherCompanysCode(t *testing.T) {
	c := newGroup(t)
	admin := c.newKey("admin", "--scope", "admin")
	dairy := c.newKey("dairy", "--scope", "write", "--account", "dairy")
	c.knows(sound, shoe(1))
	admin.call("POST /v1/checks?wait=60s", body(shoe(1))).is(202, `"account":"default"`)
	admin.call("POST /v1/pause", `{"account": "default", "reason": "their secret"}`).is(204)

	document := "/v1/checks/" + dairy.call("POST /v1/checks?wait=60s&max_age=0s", body(shoe(1))).is(202).fields().ID
	for _, part := range []string{"/items", "/report?format=csv"} {
		pgtest.Lacks(t, dairy.call("GET "+document+part, "").is(200, "another account").body, "default", "their secret")
	}
}

func TestPrivateMetricsNeedAKeyForAllAccounts(t *testing.T) {
	c := newGroup(t, "HTTP_PRIVATE_METRICS", "true")
	prometheus := c.newKey("prometheus")
	dairy := c.newKey("dairy", "--scope", "admin", "--account", "dairy")

	c.call("GET /metrics", "").is(401)
	dairy.call("GET /metrics", "").is(403)
	prometheus.call("GET /metrics", "").is(200, "sverka_http_waiting_requests")
	c.call("GET /healthz", "").is(200)
}
