package server_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func body(codes ...string) string {
	list, _ := json.Marshal(codes)
	return `{"codes": ` + string(list) + `}`
}

func TestALookUpAnswersEachLineFromTheDatabaseAlone(t *testing.T) {
	n := newNode(t)
	item := func(story simulator.Story) string {
		return simulator.Find(0, func(s simulator.State) bool { return s.IsItem() && s.Story == story && s.Parent == "" }).Code
	}
	box := simulator.Find(0, func(s simulator.State) bool { return s.Sound() && len(s.Child) == 20 && len(s.Code) == 18 })
	sound := item(0)
	blocked := item(simulator.Blocked)
	forgotten := simulator.Find(0, func(s simulator.State) bool { return s.IsItem() && s.Sound() && s.Parent == "" && s.Code != sound }).Code
	waiting := item(simulator.Sold)
	unknown := item(simulator.Shipped)
	n.call("POST /v1/checks?wait=50s", body(sound, blocked, forgotten, box.Code)).is(202, `"state":"done"`)
	n.call("POST /v1/stock/add?place=Shop", body(blocked, box.Code)).is(200)
	pgtest.Await(t, "the box's items are in the place",
		func() bool { return pgtest.Value[int](t, n.pool, "SELECT count(*) FROM sverka.stock") == 22 })
	n.call("POST /v1/codes/forget", body(forgotten, forgotten, unknown, "01 04")).
		is(200, `"read":4,"rejected":1`, `"forgotten":1,"skipped":2`)
	n.call("POST /v1/pause", "").is(204)
	n.call("POST /v1/codes", body(waiting)).is(200)

	const stored = "SELECT (SELECT count(*) FROM sverka.codes) + (SELECT count(*) FROM sverka.checks) + (SELECT count(*) FROM sverka.events)"
	rows := pgtest.Value[int](t, n.pool, stored)
	requests := len(n.registry.Lookups())
	var reply struct {
		Items []struct {
			CIS, Status, Place, Verdict string
			Known                       bool
			Reasons                     []string
			CheckedAt                   *string `json:"checked_at"`
		}
	}
	r := n.call("POST /v1/codes/lookup", body("]d2"+sound+"\x1d91EE06\x1d92secretTail",
		blocked, "00"+box.Code, box.Child[0], forgotten, waiting, unknown, "01 04", "", sound))
	r.is(200).decode(&reply)
	want := []string{
		sound + " true INTRODUCED  true ok []", blocked + " true INTRODUCED Shop true bad [blocked]",
		box.Code + " true INTRODUCED Shop true ok []", box.Child[0] + " true INTRODUCED Shop true ok []",
		forgotten + " true INTRODUCED  true unknown [not_checked]", waiting + " true   false unknown [not_checked]",
		unknown + " false   false unknown [not_checked]", " false   false bad [unreadable]", " false   false bad [unreadable]",
		sound + " true INTRODUCED  true ok []",
	}
	pgtest.Equal(t, "items", len(reply.Items), len(want))
	for i, got := range reply.Items {
		pgtest.Equal(t, fmt.Sprint("line ", i+1), fmt.Sprintf("%s %v %s %s %v %s %v", got.CIS,
			got.Known, got.Status, got.Place, got.CheckedAt != nil, got.Verdict, got.Reasons), want[i])
	}
	pgtest.Lacks(t, r.body+n.process.Err.String(), "secretTail")
	pgtest.Equal(t, "stored rows", pgtest.Value[int](t, n.pool, stored), rows)
	pgtest.Equal(t, "requests to the registry", len(n.registry.Lookups()), requests)
}

func TestTheLimitsOfALookUp(t *testing.T) {
	n := newNode(t)
	n.call("POST /v1/codes/lookup", `{"codes": []}`).is(200, `"items":[]`)
	pgtest.Equal(t, "items", len(n.call("POST /v1/codes/lookup", codes(0, 1000)).is(200).fields().Items), 1000)
	n.call("POST /v1/codes/lookup", codes(0, 1001)).is(413, "at most 1000")

	n.process.Signal(os.Interrupt)
	n.process.Exits(t, 0)
	pgtest.Must(t, histest.Check(t.Context(), n.pool, apitest.Codes(0, 1), histest.All(histest.Pallet("INTRODUCED"))))
	n.start()
	n.call("POST /v1/codes/lookup", body(slices.Repeat(apitest.Codes(0, 1), 30)...)).is(413, "fewer at a time")
}

func TestANarrowConsumerWaitsOnlyForAMatchAndDoesNotLag(t *testing.T) {
	n := newNode(t)
	write := "Bearer " + n.sverka("key", "add", "w", "--scope", "write")
	read := "Bearer " + n.sverka("key", "add", "r", "--scope", "read")
	call := func(what, body string) response { return n.call(what, body, "Authorization", write) }
	const narrow = "GET /v1/changes?consumer=shops&becomes=blocked,sold&in_stock=true&limit=1"
	blocked := simulator.FindItem(0, simulator.Blocked)
	hasLag := func() bool { return !strings.Contains(n.sverka("feed", "list", "--json"), `"lag_events":0`) }

	call("POST /v1/checks?wait=50s", codes(100_000, 100_010)).is(202)
	call(narrow+"&from=end", "").is(200, `"events":[]`)
	pgtest.Equal(t, "a consumer from the end lags", hasLag(), false)
	call("POST /v1/checks?wait=50s", codes(200_000, 202_500)).is(202, `"state":"done"`)
	n.call(narrow+"&from=end", "", "Authorization", read).is(200, `"events":[]`, `"more":false`)
	pgtest.Equal(t, "it lags after a look with a key that may only read", hasLag(), true)

	replies := make(chan response)
	go func() { replies <- call(narrow+"&wait=60s", "") }()
	pgtest.Await(t, "the waiting request has passed the other events", func() bool { return !hasLag() })
	n.sverka("pause")
	call("POST /v1/stock/add?place=Shop", body(blocked)).is(200)
	n.sverka("resume")
	events := (<-replies).is(200).fields().Events
	pgtest.Equal(t, "events", fmt.Sprint(events), fmt.Sprintf("[{%s }]", blocked))

	out := n.sverka("feed", "read", "--consumer", "cli", "--becomes", "blocked,sold", "--in-stock")
	pgtest.Equal(t, "lines of `feed read`", len(strings.Split(out, "\n")), 1)
	call("GET /v1/changes?consumer=x&becomes=blocked&becomes=blokced", "").is(422, "becomes must be one of")
}
