package index

import (
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestAPalletIsReadWithoutItsCodes(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	pool := pgtest.New(t)
	codes := apitest.Codes(0, 1)
	pgtest.Must(t, histest.Check(ctx, pool, codes, histest.All(histest.Pallet("A"))))
	pgtest.Must(t, postgres.Snapshot(ctx, pool, func(tx *postgres.Tx) error {
		scanned, err := scan(ctx, tx, cis.Bucket(codes[0]), 0)
		pgtest.Must(t, err)
		confirmed, err := readCurrentStates(ctx, tx, []entryKey{{Code: scanned[0].code}})
		pgtest.Must(t, err)
		for _, c := range []codeState{scanned[0], confirmed[scanned[0].code]} {
			pgtest.Equal(t, "its owner", c.state.Text(field.OwnerINN), "7700000001")
			pgtest.Equal(t, "codes read", len(c.state.List(field.Child)), 0)
		}
		return nil
	}))
}
