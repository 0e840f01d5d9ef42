package postgres_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/testkit/pgtest"
)

// speaksUTF8 checks a pool's encoding. The server counts the letters, because even text in
// a wrong encoding would come back unchanged.
func speaksUTF8(t *testing.T, pool *pgxpool.Pool) {
	t.Helper()
	var (
		letters int
		letter  string
	)
	pgtest.Must(t, postgres.SendOnAnySchema(t.Context(), pool, func(tx *postgres.Tx) {
		tx.Scan([]any{&letters, &letter}, "SELECT length($1::text), chr(1050)", "Куртка")
	}))
	pgtest.Equal(t, "letters", letters, 6)
	pgtest.Equal(t, "a letter from the server", letter, "К")
}

func TestTheSettingsOfADatabaseChangeNoResult(t *testing.T) {
	address := pgtest.EmptyURL(t)
	pgtest.AlterDatabase(t, address, "SET client_encoding = WIN1251", "SET DateStyle = German", "SET IntervalStyle = iso_8601",
		"SET TimeZone = 'Asia/Kamchatka'", "SET standard_conforming_strings = off", "SET search_path = nowhere")
	queries := []string{"", "&client_encoding=KOI8R", "&CLIENT_ENCODING=KOI8R&DateStyle=SQL"}
	if !pgtest.Pooled { // PgBouncer refuses options.
		queries = append(queries, "&options=-c%20client_encoding%3DKOI8R")
	}
	t.Setenv("PGCLIENTENCODING", "LATIN1")
	moment := time.Date(2026, 2, 3, 4, 5, 6, 0, time.UTC)
	for _, query := range queries {
		pool := pgtest.Connect(t, address+query)
		pgtest.Equal(t, "letters", pgtest.Value[int](t, pool, "SELECT length($1::text)", "Куртка"), 6)
		pgtest.Equal(t, "a backslash", pgtest.Value[string](t, pool, `SELECT '\n'`), `\n`)
		pgtest.Equal(t, "a date", pgtest.Value[string](t, pool, "SELECT date '2026-02-03'::text"), "2026-02-03")
		pgtest.Equal(t, "a time", pgtest.Value[time.Time](t, pool, "SELECT $1::timestamptz", moment).UTC(), moment)
		pgtest.Equal(t, "an interval", pgtest.Value[time.Duration](t, pool, "SELECT $1::interval", 30*time.Hour), 30*time.Hour)
	}

	own, err := pgxpool.New(t.Context(), address+"&default_query_exec_mode=cache_describe")
	pgtest.Must(t, err)
	defer own.Close()
	speaksUTF8(t, own)
}

func TestOnlyASourceMayHaveAnotherEncoding(t *testing.T) {
	for _, encoding := range []string{"WIN1251", "SQL_ASCII"} {
		address := pgtest.EncodedURL(t, encoding)
		if err := refusal(t, address); !errors.Is(err, postgres.ErrEncoding) || !strings.Contains(err.Error(), encoding) {
			t.Errorf("%s: %v", encoding, err)
		}

		source, err := postgres.ConnectToSource(t.Context(), address)
		pgtest.Must(t, err)
		t.Cleanup(source.Close)
		pgtest.Equal(t, "text from "+encoding, pgtest.Value[string](t, source, `SELECT convert_from('\xd09a', 'UTF8')`), "К")
		if err := postgres.Notify(t.Context(), source, postgres.Work); !errors.Is(err, postgres.ErrEncoding) {
			t.Errorf("a transaction on %s: %v", encoding, err)
		}
	}
}
