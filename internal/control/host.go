package control

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/quota"
	"sverka/sql"
	"sverka/token"
)

var (
	lockHost = sql.Query("lock_host")
	setHost  = sql.Query("set_host")
	anyState = sql.Query("any_state")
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
// the known one, unless no answer has been stored yet or movedBy names an operator who accepts the move.
func BindHost(ctx context.Context, pool *pgxpool.Pool, host, movedBy string) error {
	// The old host's tokens must not be sent to the new one, so they are deleted before the move.
	var moving bool
	err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) (err error) {
		_, moving, err = checkMove(ctx, tx, host, movedBy)
		return err
	})
	if err != nil || !moving {
		return err
	}
	if err := token.Delete(ctx, pool); err != nil {
		return err
	}
	return postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		known, moving, err := checkMove(ctx, tx, host, movedBy)
		if !moving {
			return err
		}
		if movedBy != "" {
			AddJournalEntry(tx, movedBy, "accept API host "+host, "it was "+known)
		}
		tx.Queue(setHost, host)
		quota.CloseAllBreakers(tx)
		tx.Notify(postgres.Control)
		return nil
	})
}

// checkMove locks the known host, and reports whether it is to be replaced.
func checkMove(ctx context.Context, tx *postgres.Tx, host, movedBy string) (known string, moving bool, err error) {
	var answered bool
	tx.Scan([]any{&known}, lockHost)
	tx.Scan([]any{&answered}, anyState)
	if err := tx.Flush(ctx); err != nil {
		return "", false, fmt.Errorf("read the registry's host: %w", err)
	}
	if known != host && known != "" && answered && movedBy == "" {
		return known, false, &HostError{Known: known, Given: host}
	}
	return known, known != host, nil
}
