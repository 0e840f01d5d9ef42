package postgres

import (
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
)

// IsDataError reports whether the server refused a statement because of its data,
// so that the same statement may succeed with other rows.
func IsDataError(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return false
	}
	switch pgErr.Code[:2] {
	case "22", "23", "54", "P0": // bad data, a constraint, a limit, an error raised by a trigger
		return true
	}
	return false
}

// IsLockFailure reports whether a statement gave up waiting for a lock, or was ended to break a deadlock.
func IsLockFailure(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (pgErr.Code == "55P03" || pgErr.Code == "40P01")
}

// IsUnavailable reports whether the connection or the server was lost, or the server takes no
// writes for now. The same statement may succeed later.
func IsUnavailable(err error) bool {
	if _, connect := errors.AsType[*pgconn.ConnectError](err); connect || IsReadOnly(err) || IsDiskFull(err) {
		return true
	}
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		const connectionError, shutdownOrCancellation = "08", "57"
		class := pgErr.Code[:2]
		return class == connectionError || class == shutdownOrCancellation
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, pgconn.ErrConnClosed)
}
