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

// conflicts counts the transaction retries of parallel feed readers. It writes its own events,
// because the simulator has only three owners.
func (e *env) conflicts() {
	d := e.database("conflicts")
	defer d.drop()
	must(sql.Migrate(e.ctx, d.pool))
	codes := apitest.Codes(0, e.codes/20)
	n := 0
	mustSucceed(histest.Check(e.ctx, d.pool, codes, func(string) histest.Info {
		n++
		return histest.Info{Status: "INTRODUCED", OwnerINN: fmt.Sprint(7700000000 + n%owners)}
	}))
	pool := must(pgxpool.New(e.ctx, fmt.Sprint(d.url, "&pool_max_conns=", 2*readers)))
	defer pool.Close()

	for _, by := range []string{"", "owner_inn"} {
		d.exec("DROP TABLE IF EXISTS totals")
		d.exec("CREATE TABLE totals (owner_inn text PRIMARY KEY, codes integer NOT NULL) WITH (fillfactor = 20)")
		var (
			group            sync.WaitGroup
			commits, retries atomic.Int64
		)
		start := time.Now()
		for part := 1; part <= readers; part++ {
			reader := must(feed.Consumer{Name: "totals" + by, Part: part, Parts: readers, PartBy: by}.Open(e.ctx, pool, feed.Options{}))
			group.Go(func() {
				defer reader.Close()
				for page := (feed.Page{More: true}); page.More; {
					page = must(reader.Fetch(e.ctx, 1000))
					for events := range slices.Chunk(page.Events, 100) {
						retries.Add(e.addToTotals(pool, events))
						commits.Add(1)
					}
					mustSucceed(reader.Ack(e.ctx, page.Cursor))
				}
			})
		}
		group.Wait()
		expect("the totals' sum", queryValue[int](d, "SELECT sum(codes) FROM totals"), len(codes))
		fmt.Printf("--part-by %-11q %d commits, %d retries, %.1f s\n", by, commits.Load(), retries.Load(), time.Since(start).Seconds())
	}
}

const addToTotal = "INSERT INTO totals VALUES ($1, $2) ON CONFLICT (owner_inn) DO UPDATE SET codes = totals.codes + excluded.codes"

// addToTotals updates the owners' rows in sorted order, so a conflict causes a retry and never a deadlock.
func (e *env) addToTotals(pool *pgxpool.Pool, events []feed.Event) (retries int64) {
	added := map[string]int{}
	for _, event := range events {
		added[event.New.Text(field.OwnerINN)]++
	}
	for ; ; retries++ {
		err := pgx.BeginTxFunc(e.ctx, pool, pgx.TxOptions{IsoLevel: pgx.Serializable}, func(tx pgx.Tx) error {
			var writes pgx.Batch
			for _, owner := range slices.Sorted(maps.Keys(added)) {
				writes.Queue(addToTotal, owner, added[owner])
			}
			return tx.SendBatch(e.ctx, &writes).Close()
		})
		if pgErr, isPgErr := errors.AsType[*pgconn.PgError](err); !isPgErr || pgErr.Code != "40001" {
			mustSucceed(err)
			return retries
		}
	}
}
