package quota

import (
	"time"

	"sverka/internal/postgres"
	"sverka/sql"
)

// The row of sverka.registry holds the circuit breaker, and also which host the registry is and
// how far its answers are believed. These functions queue the other writes to it.

var (
	setHost        = sql.Query("set_host")
	probeNow       = sql.Query("probe_now")
	acceptNotFound = sql.Query("accept_not_found")
	acceptChanges  = sql.Query("accept_changes")
)

// SetHost records another host, and closes the breaker, which was about the old one.
func SetHost(tx *postgres.Tx, host string) { tx.Queue(setHost, host) }

// ProbeNow makes the next probe due at once, if the breaker is open.
func ProbeNow(tx *postgres.Tx) { tx.Queue(probeNow) }

// AcceptNotFound lets known codes turn NOT_FOUND in bulk, for so long.
func AcceptNotFound(tx *postgres.Tx, length time.Duration) { tx.Queue(acceptNotFound, length) }

// AcceptChanges lets known codes change in bulk in any way, for so long.
func AcceptChanges(tx *postgres.Tx, length time.Duration) { tx.Queue(acceptChanges, length) }
