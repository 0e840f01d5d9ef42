package receipt

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/check"
	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/wait"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const seller = "7700000001"

// fixture is a desk on a database of its own. There are no workers, so only stored answers are known.
type fixture struct {
	testing.TB
	*Desk
	hub *postgres.Hub
}

func newFixture(tb testing.TB) fixture {
	tb.Helper()
	return fixtureOn(tb, pgtest.New(tb))
}

func fixtureOn(tb testing.TB, pool *pgxpool.Pool) fixture {
	tb.Helper()
	hub := new(postgres.Hub)
	return fixture{tb, NewDesk(pool, check.New(pool, hub, check.Options{Timeout: time.Minute})), hub}
}

// answer stores the codes as sound goods, apart from those that have another answer in others.
func (f fixture) answer(codes []string, others map[string]histest.Info) {
	f.Helper()
	pgtest.Must(f, histest.Check(f.Context(), f.pool, codes, func(code string) histest.Info {
		if info, ok := others[code]; ok {
			return info
		}
		return holding()
	}))
}

func (f fixture) keepRunning() {
	f.Cleanup(wait.Go(f.Context(),
		func(ctx context.Context) { f.checks.Run(ctx, "") },
		func(ctx context.Context) { f.hub.Listen(ctx, f.pool) }))
}

func (f fixture) wait(id string) *check.Check {
	f.Helper()
	waiting, stop := context.WithTimeout(f.Context(), pgtest.Patience)
	defer stop()
	c, err := f.Wait(f.Context(), waiting, id)
	pgtest.Must(f, err)
	pgtest.Equal(f, "the check's state", c.State, "done")
	return c
}

func (f fixture) checkDocument(codes ...string) *check.Check {
	f.Helper()
	c, err := f.checks.Submit(f.Context(), check.Request{MaxAge: time.Hour}, documentOf(codes...))
	pgtest.Must(f, err)
	return f.wait(c.ID)
}

// documentOf returns a delivery document with a line of goods for each code.
func documentOf(codes ...string) iter.Seq2[files.Entry, error] {
	var goods strings.Builder
	for _, code := range codes {
		fmt.Fprintf(&goods, `<СведТов><НомСредИдентТов><КИЗ>%s</КИЗ></НомСредИдентТов></СведТов>`, code)
	}
	text := `<Файл><СвПрод><СвЮЛУч ИННЮЛ="` + seller + `"/></СвПрод><ТаблСчФакт>` + goods.String() + "</ТаблСчФакт></Файл>"
	return files.Read(context.Background(), strings.NewReader(text), files.Options{AllGoods: true})
}

func box(n int) string { return "00" + histest.SSCC(n) }

func holding(codes ...string) histest.Info {
	return histest.Info{Status: "INTRODUCED", OwnerINN: seller, Child: codes}
}
