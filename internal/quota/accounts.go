package quota

import (
	"time"

	"sverka/internal/postgres"
	"sverka/sql"
)

// An account's row holds its circuit breaker, and which mass changes an operator has
// accepted. These functions queue the other statements about those rows.

var (
	registerAccounts   = sql.Query("register_accounts")
	readAccounts       = sql.Query("read_accounts")
	closeAllBreakers   = sql.Query("close_all_breakers")
	probeNow           = sql.Query("probe_now")
	acceptNotFound     = sql.Query("accept_not_found")
	advanceFutureProbe = sql.Query("advance_future_probe")
	acceptChanges      = sql.Query("accept_changes")
)

// Register gives new accounts their rows. An account's Limiter and Breaker need them.
func Register(tx *postgres.Tx, accounts []string) { tx.Queue(registerAccounts, accounts) }

// AccountRow is an account's row as it was last read.
type AccountRow struct {
	Name    string
	Breaker BreakerState
	// These are set while an operator accepts that known codes vanish in bulk, or change in any way.
	AcceptNotFound, AcceptChanges bool
}

// ReadAccounts visits the row of every registered account.
func ReadAccounts(tx *postgres.Tx, visit func(AccountRow)) {
	var a AccountRow
	b := &a.Breaker
	columns := []any{
		&a.Name, &b.DownSince, &b.Kind, &b.Cause, &b.Failures, &b.ProbeAt, &b.Slowdown,
		&a.AcceptNotFound, &a.AcceptChanges,
	}
	tx.Each(columns, func() { visit(a) }, readAccounts)
}

// CloseAllBreakers closes every account's breaker. After a move to another host, they would be about the old one.
func CloseAllBreakers(tx *postgres.Tx) { tx.Queue(closeAllBreakers) }

// ProbeNow makes the next probe due at once, for those of the accounts whose breakers are open.
func ProbeNow(tx *postgres.Tx, accounts []string) { tx.Queue(probeNow, accounts) }

// AdvanceFutureProbe makes the next probe due at once, if its time was stored while the database's clock was ahead.
func AdvanceFutureProbe(tx *postgres.Tx, account string) {
	tx.Queue(advanceFutureProbe, postgres.ClockSlack, account, maxRetryAfter)
}

// AcceptNotFound lets the accounts' known codes turn NOT_FOUND in bulk, for so long.
func AcceptNotFound(tx *postgres.Tx, accounts []string, length time.Duration) {
	tx.Queue(acceptNotFound, accounts, length)
}

// AcceptChanges lets the accounts' known codes change in bulk in any way, for so long.
func AcceptChanges(tx *postgres.Tx, accounts []string, length time.Duration) {
	tx.Queue(acceptChanges, accounts, length)
}
