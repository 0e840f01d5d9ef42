package importer

import (
	"testing"
	"time"

	"sverka/internal/code/field"
)

func TestOnlyNewerVersionsAreMissing(t *testing.T) {
	t.Parallel()
	// seen returns an imported version that lasted from one day of January to another.
	seen := func(status string, firstDay, lastDay int) version {
		state, err := field.Parse(status, []byte(`{}`))
		if err != nil {
			t.Fatal(err)
		}
		state.Known = []string{"status"}
		day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
		return version{State: state, firstSeen: day(firstDay), updated: day(lastDay)}
	}
	known := stored{versions: []version{seen("B", 10, 12)}}
	for name, tt := range map[string]struct {
		source        []version
		same          bool
		newer, tooOld int
	}{
		"nothing new":          {[]version{seen("B", 10, 15)}, true, 0, 0},
		"two later versions":   {[]version{seen("B", 10, 12), seen("C", 13, 14), seen("D", 15, 16)}, true, 2, 0},
		"only a later version": {[]version{seen("C", 13, 14)}, false, 1, 0},
		"an overwritten row":   {[]version{seen("C", 10, 14)}, false, 1, 0},
		"an earlier version":   {[]version{seen("A", 1, 2), seen("B", 10, 12), seen("C", 13, 14)}, true, 1, 1},
		"only an earlier one":  {[]version{seen("A", 1, 2)}, false, 0, 1},
	} {
		same, newer := known.missing(tt.source)
		if tooOld := known.tooOld(tt.source); (same != nil) != tt.same || len(newer) != tt.newer || len(tooOld) != tt.tooOld {
			t.Errorf("%s: same %v, %d newer, %d too old", name, same != nil, len(newer), len(tooOld))
		}
	}
}
