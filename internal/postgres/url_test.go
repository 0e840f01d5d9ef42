package postgres_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sverka/internal/postgres"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// refusal returns why a URL does not connect.
func refusal(t *testing.T, address string) error {
	t.Helper()
	pool, err := postgres.Connect(t.Context(), address, 1)
	if err == nil {
		pool.Close()
		t.Fatalf("%s connected", address)
	}
	return err
}

func TestNoPartOfAnUnescapedPasswordIsPrinted(t *testing.T) {
	server, _ := url.Parse(pgtest.EmptyURL(t))
	for address, advice := range map[string]string{
		"postgres://me:S3@CRET@HOST/db":                      "%40",
		"postgres://me:S3@CRET:1,CRET@HOST/db":               "%40",
		"postgres://me@corp:S3CRET@HOST/db":                  "%40",
		"postgres://me:S3/CRET@HOST/db":                      "%2F",
		"postgres://me:S3%CRET@HOST/db":                      "%25",
		"postgres://me:S3@HOST/CRET@HOST/db":                 "%40",
		"postgres://me:S3@HOST?CRET=1@HOST/db":               "%40",
		"postgres://HOST/CRET@HOST/db":                       "%2F", // The password starts with digits and a slash.
		"postgres://me?password=S3CRET@HOST":                 "%3F",
		"postgresql+psycopg://me:S3CRET@HOST/db?sslmode=off": "not a PostgreSQL URL",
		"host=127.0.0.1 password=S3 CRET port=1":             "not a PostgreSQL URL",
	} {
		text := refusal(t, strings.ReplaceAll(address, "HOST", server.Host)).Error()
		pgtest.Contains(t, text, advice)
		pgtest.Lacks(t, text, "S3", "CRET", server.Port())
	}
}

func TestAnAtSignInAParameterHidesNothing(t *testing.T) {
	server, _ := url.Parse(pgtest.EmptyURL(t))
	text := refusal(t, "postgres://"+server.Host+"/db?sslmode=disable&user=me@corp&password=S3@CRET").Error()
	pgtest.Contains(t, text, server.Host)
	pgtest.Lacks(t, text, "CRET")
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	server, _ := url.Parse(pgtest.EmptyURL(t))
	missing, key := filepath.Join(t.TempDir(), "missing"), filepath.Join(t.TempDir(), "key")
	pgtest.Must(t, os.WriteFile(key, []byte("-----BEGIN PRIVATE KEY-----\n-----END PRIVATE KEY-----\n"), 0o600))
	for query, want := range map[string]string{
		"password=S3CRET&sslrootcert=" + missing:                "sslrootcert: open " + missing,
		"password=S3CRET&sslrootcert=" + key:                    "sslrootcert holds no certificate",
		"password=S3CRET&sslcert=" + key + "&sslkey=" + missing: "sslkey: open " + missing,
		"password=S3CRET&sslcert=" + missing + "&sslkey=" + key: "sslcert: open " + missing,
		"password=S3CRET&service=stock&servicefile=" + missing:  "service file: " + missing,
		"sslmode=disable&passfile=" + missing:                   "passfile cannot be read: open " + missing,
	} {
		err := refusal(t, "postgres://sverka@"+server.Host+server.Path+"?"+query)
		if !errors.Is(err, postgres.ErrBadURL) {
			t.Errorf("%s: %v", query, err)
		}
		pgtest.Contains(t, err.Error(), want)
		pgtest.Lacks(t, err.Error(), "S3CRET")
	}
}
