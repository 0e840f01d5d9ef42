// Package usecase holds the jobs that both a command and an HTTP route offer.
//
// A use case validates its request, decides which accounts the caller may reach, and does the work.
// A command only parses flags and prints, and a route only decodes and encodes.
package usecase

import (
	"context"

	"sverka/internal/lookup"
	"sverka/internal/reconcile"
	"sverka/internal/roster"
	"sverka/internal/status"
)

// Cases has a method for each use case. All fields are required.
type Cases struct {
	// Open returns the database with its accounts. A use case calls it only for a valid request, so
	// that a mistyped flag starts no embedded database. With create, it makes one that is missing.
	Open func(ctx context.Context, create bool) (roster.Roster, error)
	// Review brings the stored discrepancies up to date.
	Review func(context.Context, reconcile.Depth) error
	// TaxNumbers returns the tax numbers of all accounts, or an error if one is not set.
	TaxNumbers func() ([]string, error)
	// TaxNumbersOf is TaxNumbers for the named accounts alone.
	TaxNumbersOf  func(accounts []string) ([]string, error)
	Judge         lookup.Judge
	StatusOptions status.Options
}

// The values for the parameter create of Cases.Open.
const (
	mustExist       = false
	createIfMissing = true
)

// Codes reads the codes of a request, and passes them to take. A route passes all at once, after
// it has read the whole body. A command passes a chunk at a time, since its input may have no end.
type Codes func(ctx context.Context, take func(chunk []string) error) error

// A FieldError says that one value of a request is wrong.
type FieldError struct {
	// Field is the value's name in the HTTP API. A command shows the name of its flag instead.
	Field string
	// Err has a text that can follow the name, such as "must be a date".
	Err error
}

func (e FieldError) Error() string { return e.Field + " " + e.Err.Error() }

func (e FieldError) Unwrap() error { return e.Err }
