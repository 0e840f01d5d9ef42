package main

import (
	"fmt"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"sverka/batch"
	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/sql"
)

// versionsPerCode is how many versions each code has in the large table.
const versionsPerCode = 18

// generate fills bucket $1 with $2 codes of $3 versions each. Only the current versions get a state.
var generate = []string{
	`INSERT INTO sverka.versions (bucket, code_id, lifecycle_num, is_current, cis, record_status,
	                              state_hash, tracked_fields, account, updated_at)
	 SELECT $1::int, id, n, n = $3, '010460999000001221' || lpad((id * 256 + $1::int)::text, 13, '0'), 'PROCESSED',
	        id + n, ` + strconv.Itoa(len(field.Tracked)) + `,
	        CASE WHEN n = $3 THEN 'default' END,
	        date_trunc('day', now()) - ($3 - n + 1) * interval '1 day' + id / 1000 * interval '1 second'
	 FROM generate_series(1, $3::int) n, generate_series(1, $2::int) id ORDER BY n = $3, id, n`,
	`INSERT INTO sverka.states (bucket, code_id, lifecycle_num, first_seen_at, status, whole)
	 SELECT $1::int, id, $3::int, now(), 'INTRODUCED', '{"status": "INTRODUCED"}' FROM generate_series(1, $2::int) id`,
	`UPDATE sverka.counters SET processed = $2::int WHERE bucket = $1::int AND $3::int > 0`,
	`UPDATE sverka.buckets SET last_code_id = $2::int WHERE bucket = $1::int AND $3::int > 0`,
}

// noNewerVersion is the query that would find a batch if the table had no column is_current.
const noNewerVersion = `
SELECT count(*) FROM (
    SELECT FROM sverka.versions v
    WHERE record_status = 'PROCESSED' AND updated_at < now() AND NOT EXISTS (
        SELECT FROM sverka.versions newer
        WHERE (newer.bucket, newer.code_id) = (v.bucket, v.code_id) AND newer.lifecycle_num > v.lifecycle_num)
    ORDER BY updated_at LIMIT 1000
) batch`

func (e *env) claim() {
	small := e.claimAmong(e.codes, 1)
	large := e.claimAmong(e.versions/versionsPerCode, versionsPerCode)
	fmt.Printf("The second claim takes %.2f× the first.\n", large.Seconds()/small.Seconds())
}

func (e *env) claimAmong(codes, versionsEach int) time.Duration {
	d := e.database("claim")
	defer d.drop()
	must(sql.Migrate(e.ctx, d.pool))
	perBucket := max(1, codes/cis.Buckets)
	var writers errgroup.Group
	writers.SetLimit(2)
	for bucket := range cis.Buckets {
		writers.Go(func() error {
			for _, statement := range generate {
				if _, err := d.pool.Exec(e.ctx, statement, bucket, perBucket, versionsEach); err != nil {
					return err
				}
			}
			return nil
		})
	}
	mustSucceed(writers.Wait())
	d.exec("VACUUM ANALYZE")
	d.exec("CHECKPOINT")

	// The batches stay claimed, so no two claims take the same rows.
	queue := batch.NewQueue(d.pool, batch.Options{})
	want := batch.Want{Lanes: []batch.Lane{batch.New, batch.Recheck}, Due: batch.Due{Since: time.Now(), All: true}}
	var times []time.Duration
	for range min(200, perBucket*cis.Buckets/1000) {
		start := time.Now()
		expect("codes claimed", must(queue.Claim(e.ctx, want)).Len(), 1000)
		times = append(times, time.Since(start).Round(10*time.Microsecond))
	}
	start := time.Now()
	expect("codes with no newer version", queryValue[int](d, noNewerVersion), 1000)
	fmt.Printf("%d versions, %d of them current, %s: a claim takes %v (median), %v (95%%); \"no newer version exists\" %v\n",
		perBucket*cis.Buckets*versionsEach, perBucket*cis.Buckets, queryValue[string](d,
			"SELECT pg_size_pretty(pg_total_relation_size('sverka.current_versions') + pg_total_relation_size('sverka.past_versions'))"),
		quantile(times, 0.5), quantile(times, 0.95), time.Since(start).Round(time.Millisecond))
	return quantile(times, 0.5)
}
