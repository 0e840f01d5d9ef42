package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sverka/internal/wait"
)

// upgrade fills a database with the other binary, and migrates it with this one while a user reads it.
func (e *env) upgrade() {
	const (
		size     = "SELECT pg_database_size(current_database())"
		checksum = "SELECT sum(hashtext(concat_ws(' ', cis, lifecycle_num, record_status, status, updated_at, blocked))) FROM sverka.current_codes"
	)
	s := e.newInstallation("upgraded", cmp.Or(e.against, e.binary))
	defer s.drop()
	s.add()
	s.firstCheck()
	s.firstLoad()
	s.exec("VACUUM ANALYZE")
	sizeBefore, checksumBefore := queryValue[int64](s.database, size), queryValue[int64](s.database, checksum)

	var longestRead time.Duration
	stopReading := wait.Go(e.ctx, func(ctx context.Context) {
		for wait.For(ctx, 20*time.Millisecond) {
			began := time.Now()
			for _, view := range []string{"current_codes", "stock", "discrepancies"} {
				queryValue[int](s.database, "SELECT count(*) FROM sverka."+view+" WHERE cis = $1", nthCode(0))
			}
			longestRead = max(longestRead, time.Since(began))
		}
	})
	s.program = e.binary
	run, _ := s.measure(s.sverka(nil, "migrate"), s.codes)
	stopReading()

	expect("the view's checksum", queryValue[int64](s.database, checksum), checksumBefore)
	fmt.Printf("The migration took %v, and the longest read meanwhile %v. The database went from %d MB to %d MB.\n",
		run.elapsed.Round(time.Millisecond), longestRead.Round(time.Millisecond), sizeBefore/1e6, run.disk/1e6)
}
