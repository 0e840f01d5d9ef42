package check

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/files"
	"sverka/internal/postgres"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const seller = "7700000001"

var fine = histest.Info{Status: "INTRODUCED", OwnerINN: seller}

// fixture is a checker on a database of its own. There are no workers, so only stored answers are known.
type fixture struct {
	*testing.T
	*Checker
	pool *pgxpool.Pool
}

func newFixture(t *testing.T, timeout time.Duration) fixture {
	t.Helper()
	pool := pgtest.New(t)
	return fixture{t, New(pool, new(postgres.Hub), Options{Timeout: timeout}), pool}
}

// answer stores the codes with the answer fine, apart from those that have another in others.
func (f fixture) answer(codes []string, others map[string]histest.Info) {
	f.Helper()
	pgtest.Must(f, histest.Check(f.Context(), f.pool, codes, func(code string) histest.Info {
		if info, ok := others[code]; ok {
			return info
		}
		return fine
	}))
}

func (f fixture) submit(req Request, lines ...string) (*Check, error) {
	return f.Submit(f.Context(), req, files.List(lines, files.Options{}))
}

// finish runs the loop until the submitted check is done.
func (f fixture) finish(check *Check, err error) *Check {
	f.Helper()
	pgtest.Must(f, err)
	ctx, stop := context.WithCancel(f.Context())
	var loop sync.WaitGroup
	loop.Go(func() { f.Checker.Run(ctx, check.ID) })
	defer loop.Wait()
	defer stop()
	var done *Check
	pgtest.Await(f, "the check is done", func() bool {
		done, _ = f.Read(ctx, check.ID)
		return done != nil && done.Done()
	})
	return done
}

// verdicts describes each line of a check.
func (f fixture) verdicts(check *Check) string {
	f.Helper()
	var lines []string
	pgtest.Must(f, f.Each(f.Context(), check, func(item Item) error {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(item.Line, " ", item.Verdict, " ", item.Reasons, " ", item.Detail)))
		return nil
	}))
	return strings.Join(lines, "; ")
}

// checkDelivery checks a document that has a line of goods for each box, with a declared quantity of 2.
func (f fixture) checkDelivery(boxes ...string) *Check {
	f.Helper()
	var goods strings.Builder
	for _, box := range boxes {
		fmt.Fprintf(&goods, `<СведТов КолТов="2"><НомСредИдентТов ИдентТрансУпак="%s"/></СведТов>`, box)
	}
	document := strings.NewReader(`<Файл><СвПрод><СвЮЛУч ИННЮЛ="` + seller + `"/></СвПрод><ТаблСчФакт>` + goods.String() + "</ТаблСчФакт></Файл>")
	return f.finish(f.Submit(f.Context(), Request{MaxAge: time.Hour}, files.Read(f.Context(), document, files.Options{AllGoods: true})))
}

func box(n int) string { return "00" + histest.SSCC(n) }

func holding(codes ...string) histest.Info {
	info := fine
	info.Child = codes
	return info
}
