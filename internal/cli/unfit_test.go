package cli_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"sverka/internal/code/rules"
	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

// variety is all that can tell two of the simulator's states apart for a verdict.
type variety struct {
	story, inside                 simulator.Story
	status, statusEx, packageType string
	dates                         int
	tracking                      simulator.Tracking
}

// sampleGoods returns a few states of each variety that occurs on the day.
func sampleGoods(day int, random *rand.Rand) (sample []simulator.State) {
	const searched, perVariety = 150_000, 3
	taken := map[variety]int{}
	count := 0
	for s := range simulator.Goods(day) {
		v := variety{s.Story, s.Inside, s.Status, s.StatusEx, s.PackageType, len(s.Expirations), s.Tracking}
		if taken[v] == 0 || taken[v] < perVariety && random.IntN(10) == 0 {
			taken[v]++
			sample = append(sample, s)
		}
		count++
		if count == searched {
			break
		}
	}
	return sample
}

// The simulator's Unfit and Sound follow from what happened to the goods, and use none of the rules.
func TestUnfitGoodsAreNeverOKAndSoundOnesAlwaysAre(t *testing.T) {
	s := newSite(t)
	random := rand.New(rand.NewPCG(14, 1))
	var met simulator.Story
	days := 1
	if pgtest.Full {
		days = 2
	}
	for range days {
		day := random.IntN(10_000)
		s.registry.SetDay(day)
		goods := sampleGoods(day, random)
		var lines strings.Builder
		for _, state := range goods {
			lines.WriteString(state.Code + "\n")
		}
		items := s.pipe(lines.String(), 3, "check", "--json", "--max-age", "0s", "--owner", simulator.Owner, "-").items()
		pgtest.Equal(t, "lines", len(items), len(goods))
		for i, state := range goods {
			met |= state.Story
			verdict := items[i].Verdict
			hidden := (state.Story|state.Inside)&simulator.Unlisted != 0
			refused := verdict == rules.Bad || verdict == rules.Unknown && hidden
			if state.Unfit(time.Now()) && !refused || state.Sound() && verdict != rules.OK {
				t.Errorf("day %d: %s %v for %+v", day, verdict, items[i].Reasons, state)
			}
		}
	}
	pgtest.Equal(t, "every story occurred", met, simulator.Unlisted<<1-1)
}
