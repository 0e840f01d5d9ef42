package feed_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"sverka/internal/code/field"
	"sverka/internal/feed"
	"sverka/internal/queue"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type fixture struct {
	*testing.T
	pool *pgxpool.Pool
}

func setUp(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return fixture{t, pgtest.New(t)}
}

func (f fixture) check(codes int, status, owner string) {
	pgtest.Must(f, histest.Check(f.Context(), f.pool, apitest.Codes(0, codes),
		histest.All(histest.Info{Status: status, OwnerINN: owner})))
}

func (f fixture) open(c feed.Consumer) *feed.Reader {
	f.Helper()
	reader, err := c.Open(f.Context(), f.pool, feed.Options{})
	pgtest.Must(f, err)
	return reader
}

// read reads and acknowledges all that a consumer has.
func (f fixture) read(c feed.Consumer) (events []feed.Event) {
	f.Helper()
	reader := f.open(c)
	defer reader.Close()
	for page := (feed.Page{More: true}); page.More; {
		var err error
		page, err = reader.Fetch(f.Context(), 70)
		pgtest.Must(f, err)
		pgtest.Must(f, reader.Ack(f.Context(), page.Cursor))
		events = append(events, page.Events...)
	}
	return events
}

func (f fixture) wantError(err, want error) {
	f.Helper()
	if !errors.Is(err, want) {
		f.Fatalf("got %v, want %v", err, want)
	}
}

func whole(name string) feed.Consumer { return feed.Consumer{Name: name, Part: 1, Parts: 1} }

func TestWhatWritesAnEvent(t *testing.T) {
	f := setUp(t)
	code := apitest.Codes(0, 1)
	forget := func() {
		_, err := queue.Forget(t.Context(), f.pool, code)
		pgtest.Must(t, err)
	}
	_, err := queue.Add(t.Context(), f.pool, code, queue.AddOptions{})
	pgtest.Must(t, err)
	forget()
	f.check(1, "INTRODUCED", "1")
	f.check(1, "INTRODUCED", "1")
	f.check(1, "RETIRED", "2")
	forget()
	forget()

	var got []string
	for _, e := range f.read(whole("a")) {
		got = append(got, fmt.Sprintf("%d %s v%d %v %s→%s", e.Seq, e.Kind,
			e.LifecycleNum, e.Changed, e.Old.Status(), e.New.Status()))
	}
	pgtest.Equal(t, "events", strings.Join(got, "\n"), `1 forgotten v1 [] →
2 first_seen v1 [status owner_inn] →INTRODUCED
3 changed v2 [status owner_inn] INTRODUCED→RETIRED
4 forgotten v2 [] RETIRED→RETIRED`)
	pgtest.Equal(t, "again", len(f.read(whole("a"))), 0)
}

func TestEventsComeAgainUntilAcknowledged(t *testing.T) {
	f := setUp(t)
	f.check(50, "A", "")
	reader := f.open(whole("a"))
	_, err := whole("a").Open(t.Context(), f.pool, feed.Options{})
	f.wantError(err, feed.ErrBusy)
	_, err = feed.Consumer{Name: "a", Part: 1, Parts: 2}.Open(t.Context(), f.pool, feed.Options{})
	f.wantError(err, feed.ErrBusy)

	page, err := reader.Fetch(t.Context(), 20)
	pgtest.Must(t, err)
	reader.Close()
	text, _ := page.Cursor.MarshalText()
	var cursor feed.Cursor
	pgtest.Must(t, cursor.UnmarshalText(text))
	f.wantError(cursor.Ack(t.Context(), f.pool, "b"), feed.ErrStaleCursor)
	pgtest.Equal(t, "another consumer", len(f.read(whole("b"))), 50)

	for range 2 {
		pgtest.Must(t, cursor.Ack(t.Context(), f.pool, "a"))
	}
	pgtest.Equal(t, "the rest", len(f.read(whole("a"))), 30)
	pgtest.Must(t, feed.Seek(t.Context(), f.pool, "a", time.Time{}))
	f.wantError(cursor.Ack(t.Context(), f.pool, "a"), feed.ErrStaleCursor)
	pgtest.Equal(t, "from the start", len(f.read(whole("a"))), 50)
}

// Each commit of a writer is held back for a random time, after its events have their numbers.
func TestAReaderMissesNothingWhenCommitsAreReordered(t *testing.T) {
	if pgtest.Citus != "" {
		t.Skip("Citus allows no trigger on a distributed table")
	}
	f := setUp(t)
	pgtest.Exec(t, f.pool, `
		CREATE TABLE commits (xid xid8 PRIMARY KEY, at timestamptz);
		CREATE FUNCTION hold_back() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF NOT EXISTS (SELECT FROM commits WHERE xid = pg_current_xact_id()) THEN
				PERFORM pg_sleep(0.03 * random());
				INSERT INTO commits VALUES (pg_current_xact_id(), clock_timestamp());
			END IF;
			RETURN NULL;
		END $$;
		CREATE CONSTRAINT TRIGGER hold_back AFTER INSERT ON sverka.events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hold_back()`)
	rounds := 8
	if pgtest.Full {
		rounds = 25
	}
	var writers errgroup.Group
	for w := range 6 {
		writers.Go(func() (err error) {
			random := rand.New(rand.NewPCG(1, uint64(w)))
			for i := 0; err == nil && i < rounds; i++ {
				codes := apitest.Codes(3*w+i%3, 3*w+i%3+1)
				err = histest.Check(t.Context(), f.pool, codes, histest.All(histest.Info{Status: fmt.Sprint(random.IntN(9))}))
				if err == nil {
					_, err = queue.Forget(t.Context(), f.pool, codes)
				}
			}
			return err
		})
	}
	done := make(chan error, 1)
	go func() { done <- writers.Wait() }()

	seqs := map[int16]int64{}
	states := map[string]string{}
	total := 0
	for writing := true; writing; {
		writing = len(done) == 0
		for _, e := range f.read(whole("a")) {
			pgtest.Equal(t, "the next number", e.Seq, seqs[e.Bucket]+1)
			pgtest.Equal(t, "the state before", e.Old.Status(), states[e.CIS])
			seqs[e.Bucket] = e.Seq
			states[e.CIS] = e.New.Status()
			total++
		}
	}
	pgtest.Must(t, <-done)
	pgtest.Equal(t, "events", total, pgtest.Value[int](t, f.pool, "SELECT count(*) FROM sverka.events"))
	pgtest.Equal(t, "commits were reordered", pgtest.Value[bool](t, f.pool,
		"SELECT bool_or(at < previous) FROM (SELECT at, lag(at) OVER (ORDER BY xid) AS previous FROM commits) c"), true)
}

func TestPartsSplitTheStreamByBucket(t *testing.T) {
	f := setUp(t)
	f.check(300, "A", "")
	first := f.read(feed.Consumer{Name: "a", Part: 1, Parts: 3})
	second := f.read(feed.Consumer{Name: "a", Part: 2, Parts: 3})
	// After a new split, each bucket continues from its old offset.
	rest := slices.Concat(f.read(feed.Consumer{Name: "a", Part: 1, Parts: 2}),
		f.read(feed.Consumer{Name: "a", Part: 2, Parts: 2}))

	seen := map[string]bool{}
	for _, e := range slices.Concat(first, second, rest) {
		seen[e.CIS] = true
	}
	pgtest.Equal(t, "codes and events", [2]int{len(seen), len(first) + len(second) + len(rest)}, [2]int{300, 300})
	pgtest.Equal(t, "each has a share", min(len(first), len(second), len(rest)) > 60, true)
}

func TestPartsByOwnerCanKeepTotalsApart(t *testing.T) {
	f := setUp(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 4 {
		pgtest.Must(t, histest.Check(t.Context(), f.pool, apitest.Codes(0, 100), func(string) histest.Info {
			return histest.Info{Status: "A", OwnerINN: fmt.Sprint(random.IntN(12))}
		}))
	}
	partOf := map[string]int{}
	var parts [3][]feed.Event
	for i := range parts {
		parts[i] = f.read(feed.Consumer{Name: "a", Part: i + 1, Parts: 3, PartBy: "owner_inn"})
		for _, e := range parts[i] {
			if e.Old == nil {
				owner := e.New.Text(field.OwnerINN)
				if other, seen := partOf[owner]; seen && other != i {
					t.Errorf("owner %s is in two parts", owner)
				}
				partOf[owner] = i
			}
		}
	}
	for owner, i := range partOf {
		total := 0
		for _, e := range parts[i] {
			if e.New.Text(field.OwnerINN) == owner {
				total++
			}
			if e.Old.Text(field.OwnerINN) == owner {
				total--
			}
		}
		pgtest.Equal(t, "total of "+owner, total,
			pgtest.Value[int](t, f.pool, "SELECT count(*) FROM sverka.current_codes WHERE owner_inn = $1", owner))
	}
	pgtest.Equal(t, "owners", len(partOf), 12)
}

func TestSeekListAndDrop(t *testing.T) {
	f := setUp(t)
	f.check(30, "A", "")
	between := time.Now()
	f.check(30, "B", "")
	for at, want := range map[time.Time]int64{{}: 60, between: 30, between.Add(time.Hour): 0} {
		pgtest.Must(t, feed.Seek(t.Context(), f.pool, "a", at))
		list, err := feed.List(t.Context(), f.pool)
		pgtest.Must(t, err)
		pgtest.Equal(t, "lag", list[0].Events, want)
		pgtest.Equal(t, "lag in time", list[0].Seconds > 0, want > 0)
		pgtest.Equal(t, "events", len(f.read(whole("a"))), int(want))
	}
	pgtest.Must(t, feed.Drop(t.Context(), f.pool, "a"))
	f.wantError(feed.Drop(t.Context(), f.pool, "a"), feed.ErrNoConsumer)
}

func TestTrimmingWaitsForAConsumerUpToALimit(t *testing.T) {
	f := setUp(t)
	pgtest.Exec(t, f.pool, "DELETE FROM sverka.indexes")
	trimAfter := func(days int) int {
		pgtest.Backdate(t, f.pool, days, "events", "at")
		deleted, err := feed.Retention{Min: 7 * 24 * time.Hour, Max: 30 * 24 * time.Hour}.Trim(t.Context(), f.pool)
		pgtest.Must(t, err)
		return deleted
	}
	f.check(40, "A", "")
	f.read(whole("slow"))
	f.check(40, "B", "")
	pgtest.Equal(t, "after 6 days", trimAfter(6), 0)
	pgtest.Equal(t, "after 8 days", trimAfter(2), 40)
	f.check(40, "C", "")
	pgtest.Equal(t, "a new consumer starts at the oldest kept", len(f.read(whole("new"))), 80)

	// Trimming does not wait for a locked bucket, which shows that it takes no bucket's lock.
	held, err := f.pool.Begin(t.Context())
	pgtest.Must(t, err)
	_, err = held.Exec(t.Context(), "UPDATE sverka.buckets SET last_seq = last_seq")
	pgtest.Must(t, err)
	pgtest.Equal(t, "after 31 days", trimAfter(23), 40)
	pgtest.Must(t, held.Rollback(t.Context()))

	reader := f.open(whole("slow"))
	defer reader.Close()
	_, err = reader.Fetch(t.Context(), 100)
	f.wantError(err, feed.ErrTrimmed)
	list, err := feed.List(t.Context(), f.pool)
	pgtest.Must(t, err)
	pgtest.Equal(t, "fell off", [2]bool{list[0].FellOff, list[1].FellOff}, [2]bool{false, true})
}

func TestAReaderIsToldWhenTheDatabaseWentBack(t *testing.T) {
	f := setUp(t)
	f.check(10, "A", "")
	reader := f.open(whole("a"))
	defer reader.Close()
	page, err := reader.Fetch(t.Context(), 100)
	pgtest.Must(t, err)
	pgtest.Must(t, reader.Ack(t.Context(), page.Cursor))

	pgtest.Exec(t, f.pool, `
		DELETE FROM sverka.events; UPDATE sverka.buckets SET last_seq = 0;
		UPDATE sverka.consumers SET offsets = array_fill(0, ARRAY[256])`)
	f.wantError(page.Cursor.Ack(t.Context(), f.pool, "a"), feed.ErrAhead)
	f.check(10, "B", "") // Other events get the same numbers.
	f.wantError(page.Cursor.Ack(t.Context(), f.pool, "a"), feed.ErrAhead)
	_, err = reader.Fetch(t.Context(), 100)
	f.wantError(err, feed.ErrAhead)
}
