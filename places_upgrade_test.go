package main

import (
	"fmt"
	"testing"

	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// Schema 12 shared its places among the accounts, and a code kept the account that first named it.
func TestTheUpgradeGivesEachSharedPlaceToOneAccount(t *testing.T) {
	t.Parallel()
	url, registry := pgtest.EmptyURL(t), apitest.New(t, clitest.TwoCompanies())
	pool := pgtest.Connect(t, url)
	pgtest.Exec(t, pool, read(t, "testdata/schema-12.sql"))
	pgtest.Exec(t, pool, `
		DELETE FROM sverka.listed WHERE place = 'Fridge';
		DELETE FROM sverka.contents WHERE place = 'Fridge';
		DELETE FROM sverka.places WHERE name = 'Fridge';
		CREATE TEMP TABLE free AS
		SELECT bucket, cis, account, row_number() OVER (PARTITION BY account ORDER BY cis) AS n FROM sverka.current_versions
		WHERE NOT forgotten AND cis NOT IN (SELECT cis FROM sverka.stock) AND cis LIKE '01%'
		  AND (account = 'dairy' OR cis IN (SELECT cis FROM sverka.current_codes WHERE owner_inn = '7700000001'));
		INSERT INTO sverka.listed (since, bucket, cis, place)
		SELECT now(), bucket, cis, place FROM free JOIN (VALUES
			('shared', 'default', 1, 1), ('shared', 'dairy', 1, 2),
			('loaded for the dairy', 'default', 2, 4),
			('loaded with no account', 'dairy', 3, 5), ('loaded with no account', 'default', 5, 5),
			('added to by the dairy', 'default', 6, 9), ('added to by the dairy', 'dairy', 6, 6)
		) AS share (place, whose, first, last) ON account = whose AND n BETWEEN first AND last;
		INSERT INTO sverka.places (name, listed, accounts) VALUES
			('shared', 3, '{default,dairy}'), ('loaded for the dairy', 3, '{dairy}'),
			('loaded with no account', 4, '{default}'), ('added to by the dairy', 5, '{default,dairy}')`)
	const stock = "SELECT concat_ws(' ', cis, place, since, box) AS line FROM sverka.stock ORDER BY line"
	before := fmt.Sprint(pgtest.Column[string](t, pool, stock))
	distributeOnCitus(t, pool)

	env := clitest.Installed(url, registry.URL).WithDairy()
	env.Start(t, "", "migrate").Exits(t, 0)
	pgtest.Equal(t, "the stock", fmt.Sprint(pgtest.Column[string](t, pool, stock)), before)
	for place, want := range map[string]string{
		"shared": "dairy", "loaded for the dairy": "dairy", "loaded with no account": "dairy", "added to by the dairy": "default",
	} {
		accounts := pgtest.Column[string](t, pool, "SELECT DISTINCT account FROM sverka.stock WHERE place = $1", place)
		pgtest.Equal(t, "the account of "+place, fmt.Sprint(accounts), "["+want+"]")
	}

	doctor := env.Start(t, "", "doctor")
	<-doctor.Done // It may find more, such as the dump's old token.
	pgtest.Contains(t, doctor.Out.String(), "stock assign --place 'loaded for the dairy' --account dairy --to default")
	pgtest.Contains(t, env.Start(t, "", "reconcile", "--account", "dairy").Exits(t, 3), "loaded for the dairy (dairy)", "other_company")
	pgtest.Audit(t, pool)
	pgtest.Equal(t, "codes without their place's account", pgtest.Value[int](t, pool, `
		SELECT count(*) FROM (SELECT cis, account FROM sverka.stock EXCEPT SELECT cis, account FROM sverka.code_history) wrong`), 0)
}
