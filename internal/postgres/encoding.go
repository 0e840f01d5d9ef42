package postgres

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// ErrEncoding marks a database that cannot hold all of the registry's text.
var ErrEncoding = errors.New("sverka needs UTF8")

// setTextFormats fixes how the connection writes text, dates and string literals.
// PgBouncer passes these parameters on, and refuses most others.
func setTextFormats(config *pgx.ConnConfig) {
	setParameter(config, "client_encoding", "UTF8")
	setParameter(config, "datestyle", "ISO")
	setParameter(config, "standard_conforming_strings", "on")
}

// setParameter sets a parameter that is sent on connecting. It overrides the URL's, in any
// letter case, and those of the server, the database, the role and PGOPTIONS.
func setParameter(config *pgx.ConnConfig, name, value string) {
	maps.DeleteFunc(config.RuntimeParams, func(other, _ string) bool { return strings.EqualFold(other, name) })
	config.RuntimeParams[name] = value
}

func checkEncoding(conn *pgconn.PgConn) error {
	if encoding := conn.ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s, and %w: "+
			"make one with `createdb --template template0 --encoding UTF8 --locale C`; "+
			`to bring your data along, see "Changing the encoding" in CHANGELOG.md`, encoding, ErrEncoding)
	}
	return nil
}
