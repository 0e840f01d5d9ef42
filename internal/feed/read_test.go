package feed_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"sverka/internal/code/field"
	"sverka/internal/feed"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/histest"
	"sverka/internal/testkit/pgtest"
)

func TestPagesAreLimitedInBytes(t *testing.T) {
	t.Parallel()
	// Pallets are read one at a time. Boxes compress well, so they are small on disk.
	for name, c := range map[string]struct {
		large int
		child []string
	}{
		"pallets": {5, histest.Pallet("").Child},
		"boxes":   {40, slices.Repeat(apitest.Codes(0, 1), 4000)},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			codes := apitest.Codes(0, 50)
			children := func(code string) []string {
				if slices.Index(codes, code) < c.large {
					return c.child
				}
				return nil
			}
			for _, status := range []string{"A", "B"} {
				pgtest.Must(t, histest.Check(t.Context(), f.pool, codes, func(code string) histest.Info {
					return histest.Info{Status: status, Child: children(code)}
				}))
			}

			reader := f.open(whole("tills"))
			defer reader.Close()
			versions := map[string]string{}
			for page := (feed.Page{More: true}); page.More; {
				var err error
				page, err = reader.Fetch(t.Context(), 1000)
				pgtest.Must(t, err)
				if text, _ := json.Marshal(page.Events); len(text) > 11<<20 {
					t.Errorf("a page of %d events has %d bytes", len(page.Events), len(text))
				}
				for _, e := range page.Events {
					versions[e.CIS] += fmt.Sprint(e.LifecycleNum)
					want := len(children(e.CIS))
					pgtest.Equal(t, "both states are whole",
						len(e.New.List(field.Child)) == want && (e.Old == nil || len(e.Old.List(field.Child)) == want), true)
				}
				pgtest.Must(t, reader.Ack(t.Context(), page.Cursor))
			}
			for _, code := range codes {
				pgtest.Equal(t, "versions of "+code, versions[code], "12")
			}
		})
	}
}
