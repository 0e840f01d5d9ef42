package server_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

const asFile = "application/octet-stream"

func TestScansWithIDs(t *testing.T) {
	n := newNode(t)
	document := apitest.SmallDelivery()
	good, sold := apitest.CodesOf(document)[0], apitest.CodesOf(document)[7]
	check := "/v1/checks/" + n.call("POST /v1/checks?wait=60s", string(document), "Content-Type", asFile).is(202).fields().ID
	scan := func(code, id string) response {
		return n.call("POST "+check+"/scans", fmt.Sprintf(`{"codes": [%q], "ids": [%q]}`, code, id))
	}
	undo := func(id string) response {
		return n.call("POST "+check+"/scans/undo", fmt.Sprintf(`{"ids": [%q]}`, id))
	}

	scan(good, "a.1").is(200, `"by":"localhost"`)
	pgtest.Lacks(t, scan(good, "a.1").is(200).body, `"repeated"`)
	scan(good, "b.1").is(200, `"repeated":true`)
	pgtest.Lacks(t, undo("a.1").is(200, `"scanned":1`).body, `"repeated"`)
	undo("b.1").is(200, `"scanned":0`)
	scan(good, "a.1").is(200, `"scanned":0`)
	undo("a.2").is(200)
	scan(good, "a.2").is(200, `"scanned":0`)

	scan(sold, "a.3").is(200, `"refused":1`)
	n.call("POST "+check+"/scans/aside", body(sold)).is(200, `"refused":0`, `"scanned":1`)
	scan(sold, "a.3").is(200, `"refused":0`)
	scan(sold, "b.2").is(200, `"refused":1`)
	n.call("POST "+check+"/scans/undo", body(sold)).is(200, `"refused":0`, `"scanned":0`)

	scan(good, "not an id").is(422)
	n.call("POST "+check+"/scans", `{"codes": [], "ids": ["a.4"]}`).is(422)
	n.call("POST "+check+"/scans/undo", fmt.Sprintf(`{"codes": [%q], "ids": ["a.4"]}`, good)).is(422)
}

func TestACheckAgainHasTheSameLines(t *testing.T) {
	n := newNode(t)
	times := regexp.MustCompile(`"(checked_at|age_seconds)":("[^"]*"|\w+)`)
	result := func(id string) []string {
		n.call("GET /v1/checks/"+id+"?wait=60s", "").is(200, `"state":"done"`, `"name":"in"`)
		goods, items := n.call("GET /v1/checks/"+id+"/goods", "").is(200), n.call("GET /v1/checks/"+id+"/items", "").is(200)
		return strings.Split(times.ReplaceAllString(goods.body+items.body, ""), "},{")
	}
	list := fmt.Sprintf("%s\n4609990000012\n%[1]s\n0104609990000013215Ab3dE7gH9jKm\n", simulator.Code(1))
	for _, file := range []string{string(simulator.Delivery()), string(apitest.SmallDelivery()), list} {
		first := n.call("POST /v1/checks?wait=60s&name=in", file, "Content-Type", asFile).is(202).fields().ID
		want := result(first)
		n.call("POST /v1/checks/"+first+"/scans", body(simulator.Code(2))).is(200)
		got := result(n.call("POST /v1/checks/"+first+"/again", "{}").is(202).fields().ID)
		for i := range min(len(got), len(want)) {
			pgtest.Equal(t, "a line", got[i], want[i])
		}
		pgtest.Equal(t, "lines", len(got), len(want))
	}
}
