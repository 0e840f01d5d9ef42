package postgres_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"sverka/internal/postgres"
)

func TestErrorsAreToldApart(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		err               error
		data, unavailable bool
	}{
		"bad text":     {&pgconn.PgError{Code: "22021"}, true, false},
		"a constraint": {&pgconn.PgError{Code: "23505"}, true, false},
		"a shutdown":   {&pgconn.PgError{Code: "57P01"}, false, true},
		"read-only":    {&pgconn.PgError{Code: "25006"}, false, true},
		"no table":     {&pgconn.PgError{Code: "42P01"}, false, false},
		"disconnected": {io.ErrUnexpectedEOF, false, true},
		"another":      {errors.New("another"), false, false},
	} {
		err := fmt.Errorf("wrapped: %w", tt.err)
		data, unavailable := postgres.IsDataError(err), postgres.IsUnavailable(err)
		if data != tt.data || unavailable != tt.unavailable {
			t.Errorf("%s: a data error: %v, unavailable: %v", name, data, unavailable)
		}
	}
}
