package control

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	lockHost = sql.Query("lock_host")
	anyState = sql.Query("any_state")
	setHost  = sql.Query("set_host")
)

// HostError means that the history came from another registry than the one configured.
type HostError struct{ Known, Given string }

func (e *HostError) Error() string {
	return fmt.Sprintf("this database's history comes from %s, but api.url names %s: "+
		"use another database, or if the move is meant, run `sverka migrate --accept-api-host`", e.Known, e.Given)
}

// HostOf returns the name under which an API's address is remembered.
func HostOf(apiURL string) string {
	address, err := url.Parse(apiURL)
	if err != nil {
		return ""
	}
	host := strings.ToLower(strings.TrimSuffix(address.Hostname(), "."))
	if ip, err := netip.ParseAddr(host); err == nil && ip.IsLoopback() {
		return "localhost"
	}
	return host
}

// BindHost ties the database to the registry's host, so that simulated or sandbox
// history never mixes with the real one. It returns a *HostError for another host than
// the known one, unless no answer has been stored yet or movedBy names who means the move.
func BindHost(ctx context.Context, pool *pgxpool.Pool, host, movedBy string) error {
	return postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		var (
			known    string
			answered bool
		)
		tx.Scan([]any{&known}, lockHost)
		tx.Scan([]any{&answered}, anyState)
		if err := tx.Flush(ctx); err != nil {
			return fmt.Errorf("read the registry's host: %w", err)
		}
		switch {
		case known == host:
			return nil
		case movedBy != "":
			AddJournalEntry(tx, movedBy, "accept API host "+host, "it was "+known)
		case known != "" && answered:
			return &HostError{Known: known, Given: host}
		}
		tx.Queue(setHost, host)
		tx.Notify(postgres.Control)
		return nil
	})
}
