package main

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func TestTheUpgradeStartsTheJournalFromThePresentStock(t *testing.T) {
	t.Parallel()
	url, registry := pgtest.EmptyURL(t), apitest.New(t, clitest.TwoCompanies())
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, read(t, "testdata/schema-12.sql"))
	rows := func(query string) string { return strings.Join(pgtest.Column[string](t, pool, query), "\n") }
	// The dump has only one of the three notices, and no accepted alarm.
	pgtest.Exec(t, pool, `
		UPDATE sverka.open_discrepancies SET reason = 'in_transit'
		WHERE cis = (SELECT min(cis) FROM sverka.open_discrepancies WHERE reason = 'not_in_stock');
		UPDATE sverka.open_discrepancies SET reason = 'expiring'
		WHERE cis = (SELECT min(cis) FROM sverka.open_discrepancies WHERE reason = 'not_in_stock');
		UPDATE sverka.open_discrepancies SET accepted_at = since, note = 'known'
		WHERE cis = (SELECT min(cis) FROM sverka.open_discrepancies WHERE reason = 'not_in_stock')`)
	const stays = "SELECT concat_ws(' ', cis, place, since%s) AS line FROM sverka.%s ORDER BY line"
	stock := rows(fmt.Sprintf(stays, "", "stock"))
	reader := "reader_" + strings.ToLower(rand.Text()) // Roles belong to the whole server.
	pgtest.AddRole(t, pool, reader)
	pgtest.Exec(t, pool, "GRANT SELECT ON sverka.contents TO "+reader)
	distributeOnCitus(t, pool)
	env := clitest.Installed(url, registry.URL).WithDairy()
	env.Start(t, "", "migrate").Exits(t, 0)

	pgtest.Equal(t, "the stays", rows(fmt.Sprintf(stays, ", until, came_by, left_by", "stock_history")), stock)
	pgtest.Equal(t, "a reader of the stock on Citus may read the stays",
		pgtest.Value[bool](t, pool, "SELECT has_table_privilege($1, 'sverka.stays', 'SELECT')", reader), true)
	pgtest.Equal(t, "closed discrepancies", rows("SELECT cis FROM sverka.discrepancy_history WHERE closed_at IS NOT NULL"), "")
	pgtest.Equal(t, "the notices", rows("SELECT DISTINCT reason FROM sverka.discrepancies WHERE NOT alarm ORDER BY reason"),
		"expiring\nin_transit\nsold_since_load")
	pgtest.Lacks(t, rows("SELECT DISTINCT reason FROM sverka.discrepancies WHERE alarm"), "expiring", "in_transit", "sold_since_load")

	// The first review gives the old discrepancies their dates of expiry. They keep their age and their acceptance.
	const accepted = "SELECT concat_ws(' ', cis, reason, since, note) FROM sverka.discrepancies WHERE accepted AND alarm"
	acceptedBefore := rows(accepted)
	env.Start(t, "", "reconcile").Exits(t, 3)
	pgtest.Equal(t, "the accepted alarms", rows(accepted), acceptedBefore)
	pgtest.Equal(t, "wrong dates of expiry", rows(`SELECT concat_ws(' ', cis, expires_at) FROM (
		SELECT cis, expires_at FROM sverka.discrepancies EXCEPT SELECT cis, expires_at FROM sverka.current_codes) wrong`), "")
	if acceptedBefore == "" || rows("SELECT cis FROM sverka.discrepancies WHERE expires_at IS NOT NULL") == "" {
		t.Error("no discrepancy is accepted, or none has a date of expiry: the test proves nothing")
	}
	pgtest.Equal(t, "the stays after the review", rows(fmt.Sprintf(stays, "", "stock_history")), stock)

	// A move ends the stay that began before the upgrade.
	code := rows("SELECT min(cis) FROM sverka.stock WHERE box IS NULL AND account = 'default' AND cis LIKE '01%'")
	old := pgtest.Value[string](t, pool, "SELECT concat_ws(' ', cis, place, since, false) FROM sverka.stock WHERE cis = $1", code)
	env.Start(t, code, "stock", "add", "--place", "New shop", "--account", "default", "-").Exits(t, 0)
	pgtest.Contains(t, rows("SELECT concat_ws(' ', cis, place, since, until IS NULL) FROM sverka.stock_history"), old, code+" New shop")
}
