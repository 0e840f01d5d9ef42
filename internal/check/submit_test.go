package check

import (
	"errors"
	"io"
	"testing"
	"time"

	"sverka/internal/files"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func (f fixture) storedRows() int {
	return pgtest.Value[int](f, f.pool, "SELECT count(*) FROM sverka.checks") + pgtest.Value[int](f, f.pool, "SELECT count(*) FROM sverka.check_pages")
}

func TestARepeatedRequestReturnsTheFirstCheck(t *testing.T) {
	t.Parallel()
	f, req := newFixture(t, time.Minute), Request{IdempotencyKey: "k"}
	first, err := f.submit(req, box(1))
	pgtest.Must(t, err)
	again, err := f.submit(req, box(1))
	pgtest.Must(t, err)
	pgtest.Equal(t, "id", again.ID, first.ID)

	_, err = f.submit(req, box(2))
	pgtest.Equal(t, "with other codes", err, ErrKeyReused)
	_, err = f.submit(Request{IdempotencyKey: "k", Owners: []string{seller}}, box(1))
	pgtest.Equal(t, "with another owner", err, ErrKeyReused)
}

func TestAListThatCannotBeReadLeavesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, time.Minute)
	_, err := f.submit(Request{})
	pgtest.Equal(t, "an empty list", err, error(ErrNoLines))

	// The error comes after some pages have been stored.
	_, err = f.Submit(t.Context(), Request{}, func(yield func(files.Entry, error) bool) {
		files.List(apitest.Codes(0, pagesAtOnce*pageSize+1), files.Options{})(yield)
		yield(files.Entry{}, io.ErrUnexpectedEOF)
	})
	pgtest.Equal(t, "the error is the list's", errors.Is(err, io.ErrUnexpectedEOF), true)
	pgtest.Equal(t, "stored rows", f.storedRows(), 0)
}

func TestOnlyExpiredChecksAreDeleted(t *testing.T) {
	t.Parallel()
	f := newFixture(t, time.Minute)
	old, err := f.submit(Request{}, box(1))
	pgtest.Must(t, err)
	pgtest.Backdate(t, f.pool, 2, "checks", "created_at")
	_, err = f.submit(Request{}, box(2))
	pgtest.Must(t, err)

	pgtest.Must(t, DeleteExpired(t.Context(), f.pool, 24*time.Hour))
	_, err = f.Read(t.Context(), old.ID)
	pgtest.Equal(t, "reading the old check", err, error(ErrNoCheck))
	pgtest.Equal(t, "rows of the new check and its page", f.storedRows(), 2)
}
