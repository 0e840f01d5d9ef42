package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// ErrBadURL matches every error in a URL or in the files that it names. The text of such an
// error follows the words "database.url is", and never repeats a password.
var ErrBadURL = errors.New("not a PostgreSQL URL such as postgres://user:password@host:5432/database")

// urlError is an ErrBadURL with a more exact cause.
type urlError string

func (e urlError) Error() string      { return string(e) }
func (urlError) Is(target error) bool { return target == ErrBadURL }

const (
	escapeAdvice          = "in a user name or a password, write @ as %40, / as %2F, ? as %3F and % as %25"
	errUnescaped urlError = "ambiguous: " + escapeAdvice
)

var (
	// The parser ends the password at the first @, so this URL has the rest of it as its host.
	atInHost = regexp.MustCompile(`^\w+://[^@/]*@[^/?]*@`)
	// An @ after a delimiter may end a password that was not escaped.
	lateAt = regexp.MustCompile(`(?s)^\w+://.*[@/?].*@`)
	// An @ in the parameters user and password of a well-formed URL is harmless.
	atInParameter = regexp.MustCompile(`^\w+://[^/?]*/[^@?]*\?([^@&]*&)*((user|password)=[^&]*&?)+[^@]*$`)

	settingName  = regexp.MustCompile(`^[\w.]+$`)
	passfileName = regexp.MustCompile(`(?:^|[?&\s])passfile=(?:'([^']*)'|([^&\s]+))`)

	// parameterNames puts the URL's own names into the parser's messages about files.
	parameterNames = strings.NewReplacer(
		"CA file", "sslrootcert", "read cert", "read sslcert", "load cert", "load sslcert and sslkey",
		"unable to add CA to cert pool", "sslrootcert holds no certificate in PEM")
)

// ambiguous reports whether a part of the password may have been taken for the host, the port,
// the user or the database. No message may then name any of those.
func ambiguous(address string) bool {
	return lateAt.MatchString(address) && !atInParameter.MatchString(address)
}

func parseURL(address string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(address)
	if atInHost.MatchString(address) || err != nil && ambiguous(address) {
		return nil, errUnescaped
	}
	if err != nil {
		return nil, explainParseError(err)
	}
	// A URL with a wrong scheme is read as one name=value pair, and the server would repeat the name.
	for name := range config.ConnConfig.RuntimeParams {
		if !settingName.MatchString(name) {
			return nil, ErrBadURL
		}
	}
	return config, nil
}

// explainParseError keeps the parser's words only where they are about files or TLS. Others may repeat a password.
func explainParseError(err error) error {
	if parse, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		parse.ConnString = ""
		step := strings.TrimPrefix(parse.Error(), "cannot parse ``: ")
		if strings.HasPrefix(step, "failed to configure TLS") || strings.HasPrefix(step, "failed to read service") {
			return urlError("unusable: " + parameterNames.Replace(parse.Unwrap().Error()))
		}
	}
	return fmt.Errorf("%w (%s)", ErrBadURL, escapeAdvice)
}

// explainConnectError describes the failure of a first connection to the URL in the named setting.
func explainConnectError(err error, config *pgconn.Config, address, setting string) error {
	if ambiguous(address) {
		return fmt.Errorf("cannot reach the database (%s): check %s, which is %s",
			errorCode(err), setting, errUnescaped.Error())
	}
	if config.Password == "" && isWrongPassword(err) {
		if err := checkPassfile(address); err != nil {
			return urlError("without a password, and its passfile cannot be read: " + err.Error())
		}
	}
	return fmt.Errorf("cannot reach the database at %s (%w): check %s and that PostgreSQL is running",
		net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), rootCause(err), setting)
}

func isWrongPassword(err error) bool {
	const fromPostgres, fromPgBouncer = "28P01", "08P01"
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (pgErr.Code == fromPostgres || pgErr.Code == fromPgBouncer)
}

// checkPassfile tries the password file that the user has named, if any. pgx ignores one that it cannot read.
func checkPassfile(address string) error {
	name := os.Getenv("PGPASSFILE")
	if match := passfileName.FindStringSubmatch(address); match != nil {
		unescaped, _ := url.PathUnescape(match[2])
		name = cmp.Or(match[1], unescaped)
	}
	if name == "" {
		return nil
	}
	_, err := os.ReadFile(name)
	return err
}

// errorCode describes a failed connection with no word from its URL.
func errorCode(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return "the server refused with SQLSTATE " + pgErr.Code
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	return "no connection"
}

// rootCause picks one line out of pgx's report on every address that it tried.
func rootCause(err error) error {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New(pgErr.Message)
	}
	if opErr, ok := errors.AsType[*net.OpError](err); ok {
		return opErr.Err
	}
	if connect, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return connect.Unwrap()
	}
	return err
}
