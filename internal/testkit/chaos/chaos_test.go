//go:build unix

// Package chaos_test runs real sverka processes through random faults while the
// registry's truth keeps changing, and then audits the database.
package chaos_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"sverka/internal/testkit/pgtest"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the faults' order and targets")
	faults = flag.Int("faults", len(kinds), "how many faults to inflict; by default, one of each kind")
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestNothingIsLostDoubledOrUndone(t *testing.T) {
	pgtest.Heavy(t)
	t.Parallel()
	c := newCluster(t, rand.New(rand.NewPCG(*seed, 0)))
	c.startStock()
	c.start()

	// The faults come in rounds. Each round has every kind once, in a random order.
	var deck []string
	for range *faults {
		if len(deck) == 0 {
			deck = slices.Sorted(maps.Keys(kinds))
			c.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		c.moveGoods()
		kinds[deck[0]](c)
		c.dealt[deck[0]]++
		deck = deck[1:]
		c.goOn()
	}

	// The faults may all have missed the batches, and the rescue of a batch would then go untested.
	pgtest.Await(t, "a batch is rescued", func() bool {
		if c.logged("rescued codes") > 0 {
			return true
		}
		c.inARun()
		c.replace(syscall.SIGKILL)
		return false
	})

	c.moveGoodsAtLast()
	c.settle()
	c.audit()
	c.auditStock()
	c.auditJournal()
	if c.logged("settings reloaded") == 0 || c.logged("were not reloaded") == 0 {
		t.Error("no reload succeeded, or none failed: the run proves nothing")
	}
}
