package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/field"
	"sverka/internal/feed"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/sql"
)

const readers, owners = 10, 200

// conflicts has a feed of its own, as the simulator knows only three owners.
func (l *lab) conflicts() {
	d := l.database("conflicts")
	defer d.drop()
	must(sql.Migrate(l.ctx, d.pool))
	codes, n := apitest.Codes(0, l.codes/20), 0
	ok(histest.Check(l.ctx, d.pool, codes, func(string) histest.Info {
		n++
		return histest.Info{Status: "INTRODUCED", OwnerINN: fmt.Sprint(7700000000 + n%owners)}
	}))
	pool := must(pgxpool.New(l.ctx, fmt.Sprint(d.url, "&pool_max_conns=", 2*readers)))
	defer pool.Close()

	for _, by := range []string{"", "owner_inn"} {
		d.exec("DROP TABLE IF EXISTS totals; CREATE TABLE totals (owner_inn text PRIMARY KEY, codes integer NOT NULL) WITH (fillfactor = 20)")
		var (
			crew             sync.WaitGroup
			commits, retries atomic.Int64
		)
		began := time.Now()
		for part := 1; part <= readers; part++ {
			reader := must(feed.Consumer{Name: "totals" + by, Part: part, Parts: readers, PartBy: by}.Open(l.ctx, pool, false))
			crew.Go(func() {
				defer reader.Close()
				for page := (feed.Page{More: true}); page.More; {
					page = must(reader.Fetch(l.ctx, 1000))
					for events := range slices.Chunk(page.Events, 100) {
						retries.Add(l.addToTotals(pool, events))
						commits.Add(1)
					}
					ok(reader.Ack(l.ctx, page.Cursor))
				}
			})
		}
		crew.Wait()
		expect("the totals' sum", value[int](d, "SELECT sum(codes) FROM totals"), len(codes))
		fmt.Printf("--part-by %-11q %d commits, %d retries, %.1f s\n", by, commits.Load(), retries.Load(), time.Since(began).Seconds())
	}
}

// addToTotals takes the owners in order, so a conflict is a retry and never a deadlock.
func (l *lab) addToTotals(pool *pgxpool.Pool, events []feed.Event) (retries int64) {
	added := map[string]int{}
	for _, e := range events {
		added[e.New.Text(field.OwnerINN)]++
	}
	for ; ; retries++ {
		err := pgx.BeginTxFunc(l.ctx, pool, pgx.TxOptions{IsoLevel: pgx.Serializable}, func(tx pgx.Tx) error {
			var writes pgx.Batch
			for _, owner := range slices.Sorted(maps.Keys(added)) {
				writes.Queue("INSERT INTO totals VALUES ($1, $2) ON CONFLICT (owner_inn) DO UPDATE SET codes = totals.codes + excluded.codes", owner, added[owner])
			}
			return tx.SendBatch(l.ctx, &writes).Close()
		})
		if refusal, refused := errors.AsType[*pgconn.PgError](err); !refused || refusal.Code != "40001" {
			ok(err)
			return retries
		}
	}
}
