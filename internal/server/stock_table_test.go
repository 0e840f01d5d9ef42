package server_test

import (
	"testing"

	"sverka/internal/simulator"
)

func TestAStockTableOverHTTP(t *testing.T) {
	n := newNode(t)
	n.sverka("pause")
	send := func(route, table string) response { return n.call(route, table, "Content-Type", "text/plain") }
	const header = "Company\tShop\tProduct\tMarking code\n"
	const load = "PUT /v1/stock?place_column=shop&account_column=COMPANY&column=marking+code"
	table := header + "default\tSouth\tJacket\t" + simulator.Code(0) + "\n\t\tBag\t\n"

	send(load, table+"\t\tJacket\t"+simulator.Code(1)+"\n").is(200, `"added":2`, `"rejected":0`, `"skipped":1`)
	send(load, table+"\t\tJack").is(409, "not every line could be read")
	send(load, table).is(200, `"removed":1`, `"skipped":1`)
	n.call("GET /v1/stock", "").is(200, `"place":"South","listed":1`)

	send("PUT /v1/stock?place_column=Store", table).is(422, `"code":"no_such_column"`, "Marking code")
	send("PUT /v1/stock?place_column=Product", table).is(422, `"code":"grouped_report"`)
	send("POST /v1/codes?column=-1", table).is(422, "count from 1")
	send("POST /v1/codes?column=Marking+Code", table).is(200, `"read":1`)
}
