package postgres

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrEncoding marks a database that cannot hold all of the registry's text.
var ErrEncoding = errors.New("sverka needs UTF8")

// sessionSettings are sent at connection, where they override those of the server, the database,
// the role and PGOPTIONS. PgBouncer passes on these, and refuses most others.
var sessionSettings = map[string]string{
	"application_name":            "sverka", // The rescuer knows sverka's own backends by this name.
	"client_encoding":             "UTF8",
	"datestyle":                   "ISO",
	"standard_conforming_strings": "on",
}

// fixSessionSettings replaces what the URL says of the sessionSettings, in any letter case.
func fixSessionSettings(params map[string]string) {
	maps.DeleteFunc(params, func(name, _ string) bool { return sessionSettings[strings.ToLower(name)] != "" })
	maps.Copy(params, sessionSettings)
}

func checkEncoding(conn *pgconn.PgConn) error {
	if encoding := conn.ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s, and %w: make one with `createdb --template template0 --encoding UTF8 --locale C`; "+
			`to bring your data along, see "Changing the encoding" in docs/operations.md`, encoding, ErrEncoding)
	}
	return nil
}
