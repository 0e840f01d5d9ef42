// Package stock knows which codes were put in which place: a warehouse, a shop or a shelf.
// What their boxes hold is found by package reconcile.
package stock

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/message"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/sql"
)

var readPlaces = sql.Query("read_places")

// maxPlaceLength is in characters. It is small because every code keeps its own copy of the name.
const maxPlaceLength = 100

// ErrNoPlace means that no code is in a place of that name.
var ErrNoPlace = message.New("no_place", "there is no such place")

// A Place holds at least one code.
type Place struct {
	Name     string     `json:"place"`
	Listed   int        `json:"listed" doc:"The codes that were put there themselves, without the contents of boxes"`
	LoadedAt *time.Time `json:"loaded_at" doc:"When a load last gave its whole contents"`
	// Accounts are those in whose name codes were put there.
	Accounts []string `json:"-"`
}

// ParsePlace returns a place's name without its extra spaces.
func ParsePlace(text string) (string, error) {
	name := strings.Join(strings.Fields(text), " ")
	switch {
	case name == "":
		return "", message.New("place_unnamed", "the place has no name")
	case !utf8.ValidString(name):
		return "", message.New("place_encoding", "the place's name is not in UTF-8")
	case utf8.RuneCountInString(name) > maxPlaceLength, strings.ContainsFunc(name, unicode.IsControl):
		return "", message.New("place_too_long", "a place's name is one line of at most %d characters", maxPlaceLength)
	case holdsItem(name):
		return "", message.New("place_is_code", "the place's name is a marking code")
	}
	return name, nil
}

// holdsItem reports whether a name holds an item's code. That happens if the wrong column is taken
// for the places, and storing such a name could store a crypto tail.
func holdsItem(name string) bool {
	code, _ := cis.Parser{}.Parse(name)
	return code.Shape.IsItem() || cis.RedactWords(name) != name
}

// key returns the text by which names of places are compared.
func key(name string) string { return strings.ToLower(name) }

// Places returns the places, sorted by name, in which one of the accounts has put codes.
func Places(ctx context.Context, pool *pgxpool.Pool, within roster.Set) (places []Place, err error) {
	err = postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		places, err = ReadPlaces(ctx, tx, within)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the places: %w", err)
	}
	return places, nil
}

// ReadPlaces is Places in the caller's transaction. Its result is never nil.
func ReadPlaces(ctx context.Context, tx *postgres.Tx, within roster.Set) ([]Place, error) {
	places := []Place{}
	postgres.Collect(tx, &places, readPlaces)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	isHidden := func(p Place) bool { return within != nil && !slices.ContainsFunc(p.Accounts, within.Has) }
	return slices.DeleteFunc(places, isHidden), nil
}

// StoredName returns the name of a place as it is stored, given it in any letter case. It leaves "" as it is.
func StoredName(ctx context.Context, pool *pgxpool.Pool, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	places, err := Places(ctx, pool, nil)
	if err != nil {
		return "", err
	}
	wanted := key(strings.Join(strings.Fields(name), " "))
	if i := slices.IndexFunc(places, func(p Place) bool { return key(p.Name) == wanted }); i >= 0 {
		return places[i].Name, nil
	}
	return "", fmt.Errorf("%.100q: %w", name, ErrNoPlace)
}
