package index

import (
	"flag"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"pgregory.net/rapid"

	"sverka/internal/code/cis"
	"sverka/internal/feed"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) {
	checks := "4"
	if pgtest.Full {
		checks = "15"
	}
	for name, value := range map[string]string{
		"rapid.seed":       "1",
		"rapid.checks":     checks,
		"rapid.steps":      "40",
		"rapid.nofailfile": "true",
	} {
		_ = flag.Set(name, value)
	}
	pgtest.Main(m)
}

const box = "146099900000000019"

func mustAdd(t pgtest.TB, pool *pgxpool.Pool, name string) *Index {
	x, err := Add(t.Context(), pool, name)
	pgtest.Must(t, err)
	return &x
}

func check(t pgtest.TB, pool *pgxpool.Pool, codes int, info histest.Info) {
	pgtest.Must(t, histest.Check(t.Context(), pool, apitest.Codes(0, codes), histest.All(info)))
}

// findAll returns the codes found, and the size of each page.
func findAll(t pgtest.TB, x *Index, value string) (codes []string, pages []int) {
	for from := int64(0); ; {
		page, err := x.Find(t.Context(), roster.Everyone, value, from)
		pgtest.Must(t, err)
		codes = append(codes, postgres.Column(page.Hits, func(h Hit) string { return h.CIS })...)
		pages = append(pages, len(page.Hits))
		from = page.Next
		if from == 0 {
			slices.Sort(codes)
			return codes, pages
		}
	}
}

func mustVerify(t pgtest.TB, x *Index) Comparison {
	v, err := x.Verify(t.Context())
	pgtest.Must(t, err)
	return v
}

func TestEventsInAnyOrderBesideABuildEndEqualToAScan(t *testing.T) {
	t.Parallel()
	codes := apitest.Codes(0, 12)
	owners := []string{"", "1", "2", "3"}
	rapid.Check(t, func(t *rapid.T) {
		pool := pgtest.New(t)
		ctx := t.Context()
		truth := map[string]string{}
		change := func(t *rapid.T) {
			for _, code := range rapid.SliceOfN(rapid.SampledFrom(codes), 1, 8).Draw(t, "codes") {
				truth[code] = rapid.SampledFrom(owners).Draw(t, "owner")
			}
			pgtest.Must(t, histest.Check(ctx, pool, codes,
				func(code string) histest.Info { return histest.Info{Status: "A", OwnerINN: truth[code]} }))
		}
		change(t)
		change(t)
		x := mustAdd(t, pool, "owner_inn")

		// What is on its way to the index: events, and the build's reads, which may land late too.
		var pending, landed []entry
		unscanned := slices.Compact(slices.Sorted(slices.Values(postgres.Column(codes, cis.Bucket))))
		fetch := func(*rapid.T) {
			pgtest.Must(t, postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
				end := feed.End(tx)
				pgtest.Must(t, tx.Flush(ctx))
				events, err := x.Offsets.Read(ctx, tx, end, 1000, nil)
				pending = append(pending, x.entriesForEvents(events)...)
				x.Offsets = end
				return err
			}))
		}
		build := func(*rapid.T) {
			if len(unscanned) > 0 {
				pgtest.Must(t, postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
					found, err := scan(ctx, tx, unscanned[0], 0)
					pending = append(pending, x.entriesForStates(found)...)
					unscanned = unscanned[1:]
					return err
				}))
			}
		}
		land := func(t *rapid.T) {
			pending = rapid.Permutation(pending).Draw(t, "order")
			n := rapid.IntRange(min(1, len(pending)), len(pending)).Draw(t, "how many")
			entries := slices.Clone(pending[:n])
			landed = append(landed, entries...)
			pending = pending[n:]
			pgtest.Must(t, postgres.Send(ctx, pool, func(tx *postgres.Tx) { x.write(tx, writeEntries, entries) }))
		}
		repeat := func(t *rapid.T) {
			if len(landed) > 0 {
				pending = append(pending, rapid.SliceOfN(rapid.SampledFrom(landed), 1, 5).Draw(t, "repeats")...)
			}
		}
		t.Repeat(map[string]func(*rapid.T){"change": change, "fetch": fetch, "build": build, "land": land, "repeat": repeat})
		for fetch(t); len(pending)+len(unscanned) > 0; land(t) {
			build(t)
		}

		// The entries themselves, since Find would hide a stale one.
		entries := 0
		for _, owner := range owners[1:] {
			scanned := pgtest.Column[string](t, pool,
				"SELECT cis FROM sverka.current_codes WHERE owner_inn = $1 ORDER BY 1", owner)
			found, _ := findAll(t, x, owner)
			pgtest.Equal(t, "codes of owner "+owner, strings.Join(found, " "), strings.Join(scanned, " "))
			entries += len(scanned)
		}
		pgtest.Equal(t, "entries",
			pgtest.Value[int](t, pool, "SELECT count(*) FROM sverka.index_entries WHERE removed_at IS NULL"), entries)
	})
}

func TestFindComesInPagesAndNeverGivesACodeThatMoved(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	x := mustAdd(t, pool, "parent")
	check(t, pool, 300, histest.Info{Status: "A", Parent: box})
	pgtest.Must(t, x.CatchUp(t.Context(), nil))
	for _, spelling := range []string{box, "00" + box, "]C100" + box} {
		_, pages := findAll(t, x, spelling)
		pgtest.Equal(t, "pages", fmt.Sprint(pages), "[100 100 100]")
	}

	stay := apitest.Codes(0, 130)
	pgtest.Must(t, histest.Check(t.Context(), pool, nil, func(code string) histest.Info {
		if slices.Contains(stay, code) {
			return histest.Info{Status: "A", Parent: box}
		}
		return histest.Info{Status: "A"}
	}))
	found, pages := findAll(t, x, box)
	pgtest.Equal(t, "pages while it is behind", fmt.Sprint(pages), "[100 30]")
	pgtest.Equal(t, "codes", fmt.Sprint(found), fmt.Sprint(slices.Sorted(slices.Values(stay))))
	progress, err := x.Progress(t.Context())
	pgtest.Must(t, err)
	pgtest.Equal(t, "lag", progress.Events, 170)
}

func TestABuildResumesAndYieldsToLiveChanges(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	const codes = maxEvents + 1
	check(t, pool, codes, histest.Info{Status: "A", GTIN: "04609990000012"})
	x := mustAdd(t, pool, "gtin")
	_, err := x.step(t.Context())
	pgtest.Must(t, err)
	built := *x.Built

	x = mustAdd(t, pool, "gtin") // as another process would find it
	pgtest.Equal(t, "saved progress", *x.Built, built)
	check(t, pool, 0, histest.Info{Status: "B", GTIN: "04609990000029"})
	_, err = x.step(t.Context())
	pgtest.Must(t, err)
	pgtest.Equal(t, "built while events wait", *x.Built, built)

	v := mustVerify(t, x)
	pgtest.Equal(t, "verdict", v, Comparison{Codes: codes, Entries: codes})
	found, _ := findAll(t, x, "4609990000029")
	pgtest.Equal(t, "found by the bar code", len(found), codes)
}

func TestVerifyFindsDamageAndARebuildFixesIt(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	x := mustAdd(t, pool, "parent")
	check(t, pool, 20, histest.Info{Status: "A", Parent: "old"})
	check(t, pool, 20, histest.Info{Status: "A", Parent: box})
	pgtest.Must(t, x.CatchUp(t.Context(), nil))
	pgtest.Exec(t, pool, `
		UPDATE sverka.index_entries SET removed_at = CASE WHEN removed_at IS NULL THEN '2026-01-01Z'::timestamptz END
		WHERE code IN (SELECT DISTINCT code FROM sverka.index_entries LIMIT 3)`)
	pgtest.Equal(t, "damaged", mustVerify(t, x), Comparison{Codes: 20, Entries: 20, Missing: 3, Stale: 3})

	renewed, err := x.Renew(t.Context())
	pgtest.Must(t, err)
	pgtest.Equal(t, "mended", mustVerify(t, &renewed), Comparison{Codes: 20, Entries: 20})
	pgtest.Must(t, DeleteDeadEntries(t.Context(), pool))
	pgtest.Equal(t, "rows", pgtest.Value[int](t, pool, "SELECT count(*) FROM sverka.index_entries"), 20)
}

func TestTombstonesStayForAnHour(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	keeper := Updater{Pool: pool, Log: slog.Default()}
	sizes := map[string]string{}
	for i, code := range apitest.Codes(0, 130) {
		sizes[code] = fmt.Sprint(slices.IndexFunc([]int{1, 2, 12, 23, 130}, func(end int) bool { return i < end }))
	}
	check(t, pool, 130, histest.Info{Status: "A", Parent: box})
	pgtest.Must(t, histest.Check(t.Context(), pool, nil,
		func(code string) histest.Info { return histest.Info{Status: "A", Parent: sizes[code]} }))
	pgtest.Must(t, keeper.CatchUp(t.Context()))

	for _, step := range []struct {
		age        string
		tombstones int64
	}{{"59 min", 130}, {"61 min", 0}} {
		pgtest.Exec(t, pool, "UPDATE sverka.index_entries SET removed_at = now() - $1::text::interval WHERE removed_at IS NOT NULL",
			step.age)
		pgtest.Must(t, DeleteDeadEntries(t.Context(), pool))
		stats, err := ReadStats(t.Context(), []Index{*mustAdd(t, pool, "parent")})
		pgtest.Must(t, err)
		pgtest.Equal(t, "it has a size", stats[0].Bytes > 0, true)
		stats[0].Bytes = 0
		pgtest.Equal(t, step.age, stats[0],
			Stats{Entries: 130, Tombstones: step.tombstones, One: 2, UpTo10: 1, UpTo100: 1, More: 1})
	}
}

func TestAnIndexWhoseEventsWereTrimmedIsRebuilt(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	check(t, pool, 20, histest.Info{Status: "A", Parent: box})
	_, err := feed.Retention{}.Trim(t.Context(), pool)
	pgtest.Must(t, err)
	pgtest.Must(t, Updater{Pool: pool}.CatchUp(t.Context()))
	found, _ := findAll(t, mustAdd(t, pool, "parent"), box)
	pgtest.Equal(t, "found", len(found), 20)
}
