package postgres

import (
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

// SchemaVersion is the number of migrations in package sql.
const SchemaVersion = 21

// requireSchema fails on a newer schema. It reads the table of migrations, which
// a migration locks. So a transaction either ends before a migration begins, or sees its result.
var requireSchema = "SELECT sverka.require_schema(" + strconv.Itoa(SchemaVersion) + ")"

// IsNewerSchema reports whether a transaction was refused because a later release has migrated the database.
// Trying again cannot help.
func IsNewerSchema(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == "SV001"
}
