package main

import (
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

// stockQuestions is the heading at which the queries about the stock begin.
const stockQuestions = "### Which suppliers send bad codes?"

func queriesIn(text string) (queries []string) {
	for _, block := range regexp.MustCompile("(?s)```sql\n(.*?);\n```").FindAllStringSubmatch(text, -1) {
		queries = append(queries, block[1])
	}
	return queries
}

// upd returns a delivery document with one line of items.
func upd(number, seller, buyer string, codes ...string) string {
	var items strings.Builder
	for _, code := range codes {
		items.WriteString("<КИЗ>" + html.EscapeString(code) + "</КИЗ>")
	}
	return fmt.Sprintf(`<Файл><Документ><СвСчФакт НомерДок="%s" ДатаДок="01.12.2026">
		<СвПрод><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПрод><СвПокуп><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПокуп></СвСчФакт>
		<ТаблСчФакт><СведТов НаимТов="Товар" ОКЕИ_Тов="796" КолТов="%d"><ДопСведТов><НомСредИдентТов>%s</НомСредИдентТов></ДопСведТов></СведТов>
		</ТаблСчФакт></Документ></Файл>`, number, seller, buyer, len(codes), &items)
}

func TestTheManualsQueriesAboutTheStockGiveTheRightAnswers(t *testing.T) {
	t.Parallel()
	const us, careless, careful = simulator.Owner, "7700000008", "7700000009"
	url, registry := pgtest.URL(t), apitest.New(t, simulator.Options{})
	// It is about noon in this zone, so no day ends during the test.
	pgtest.AlterDatabase(t, url, fmt.Sprintf("SET timezone = 'Etc/GMT%+d'", time.Now().UTC().Hour()-12))
	pool := pgtest.Connect(t, url)
	day := func(n int) string {
		return pgtest.Value[string](t, pool, "SELECT (current_date + $1::integer)::text", n)
	}
	env := clitest.Installed(url, registry.URL).With("ACCOUNTS_DEFAULT_INN", us)
	sverka := func(input string, exit int, args ...string) { env.StartOn(t, pool, input, args...).Exits(t, exit) }

	milk := func(n int) string { return fmt.Sprint("0104609990000821215mK00", n) }
	var keys sync.Map
	knows := func(more string, numbers ...int) {
		for _, n := range numbers {
			keys.Store(milk(n), more)
		}
	}
	registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		more, _ := keys.Load(code)
		return fmt.Appendf(nil, `{"cisInfo": %s}`, histest.Long(
			fmt.Sprintf(`"requestedCis": %q, "cis": %[1]q, "productName": "Milk", "status": "INTRODUCED", "ownerInn": %q%s`, code, us, more)))
	})
	expiresIn := func(days int) string {
		return `, "expirationDate": "` + time.Now().UTC().AddDate(0, 0, days).Format(time.RFC3339) + `"`
	}
	const blocked = `, "ogvs": ["RPN"]`
	knows(blocked, 0)
	knows(expiresIn(3), 1, 2)
	knows(expiresIn(60), 3, 4, 5)
	sverka(upd("1", careless, us, milk(0), milk(1), milk(2)), 3, "check", "-")
	sverka(upd("1", careless, us, milk(1), milk(2)), 0, "receive", "--place", "Warehouse", "-")
	sverka(upd("2", careful, us, milk(3), milk(4), milk(5)), 0, "receive", "--place", "Warehouse", "-")
	sverka(upd("3", us, careful, milk(5)), 0, "ship", "--from", "Warehouse", "-")
	moment := pgtest.Value[string](t, pool, "SELECT now()::text")
	sverka(milk(1)+"\n"+milk(3), 0, "stock", "add", "--place", "Shop", "-")
	sverka(milk(0), 0, "stock", "add", "--place", "Warehouse", "-")
	knows(blocked, 3, 4)
	sverka(milk(3)+"\n"+milk(4), 3, "check", "--max-age", "0", "-")
	sverka("", 3, "reconcile")
	pgtest.Backdate(t, pool, 1, "open_discrepancies", "since")
	sverka(milk(0), 0, "stock", "remove", "-")
	sverka(milk(3), 0, "reconcile", "accept", "--note", "known", "-")

	want := []string{
		"(" + careless + ",1,3,1) (" + careful + ",1,3,0)",
		"(" + day(-1) + ",blocked,3) (" + day(0) + ",blocked,1)",
		"(default,Shop,Milk,1," + day(3) + ") (default,Warehouse,Milk,1," + day(3) + ")",
		fmt.Sprintf("(%s,1) (%s,1) (%s,2) (%s,2)", milk(1), milk(2), milk(3), milk(4)),
	}
	_, text, _ := strings.Cut(read(t, "docs/recipes.md"), stockQuestions)
	queries := queriesIn(strings.ReplaceAll(text, "2026-12-01 09:00+03", moment))
	pgtest.Equal(t, "queries", len(queries), len(want))
	for i, query := range queries {
		rows := pgtest.Column[string](t, pool, "SELECT found::text FROM ("+query+") found")
		pgtest.Equal(t, query, strings.Join(rows, " "), want[i])
	}
}
