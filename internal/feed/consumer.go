package feed

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/config"
)

var (
	// ErrNoConsumer means that no consumer has the name.
	ErrNoConsumer = errors.New("there is no such consumer: `sverka feed list` shows those that there are")
	// ErrBusy means that another reader holds the part.
	ErrBusy = errors.New("another reader is at work")
)

// A Consumer is a named position in the feed, or one part of it. A consumer that is not split is part 1 of 1.
type Consumer struct {
	Name  string `json:"consumer"`
	Part  int    `json:"part"`
	Parts int    `json:"parts"`
	// PartBy is the field that splits the stream, or "" for the bucket.
	PartBy string `json:"part_by"`
}

// SetPart reads a part written as I/N. Validate reports a text that has another form.
func (c *Consumer) SetPart(text string) {
	i, n, _ := strings.Cut(text, "/")
	c.Part, _ = strconv.Atoi(i)
	c.Parts, _ = strconv.Atoi(n)
}

// Validate returns what is wrong with a consumer as a user gave it.
func (c Consumer) Validate() error {
	name, _, _ := strings.Cut(c.Name, "@")
	isWrong := func(name string) bool { return !config.IsConsumerName(name) }
	switch {
	case isWrong(name) || slices.ContainsFunc(AccountsOf(c.Name).Names(), isWrong):
		return errors.New("a consumer's name is 1 to 100 letters, digits and _.:-")
	case c.Part < 1 || c.Part > c.Parts || c.Parts > cis.Buckets:
		return fmt.Errorf("a part is I/N, with I from 1 to N, and N at most %d", cis.Buckets)
	case c.PartBy != "" && field.ByName(c.PartBy) == nil:
		return fmt.Errorf("the stream can be split by one of %q", field.Names(field.All))
	}
	return nil
}

func (c Consumer) String() string {
	if c.Parts == 1 {
		return "consumer " + c.Name
	}
	return fmt.Sprintf("part %d/%d of consumer %s", c.Part, c.Parts, c.Name)
}

func (c Consumer) isSplitLike(other Consumer) bool {
	return c.Parts == other.Parts && c.PartBy == other.PartBy
}

// ownsEvent reports whether an event from one of the part's buckets belongs to the part. An event that changes
// the field PartBy belongs both to the part of the old value and to the part of the new value.
func (c Consumer) ownsEvent(e Event) bool {
	owns := func(s *field.State) bool {
		return int(xxhash.Sum64String(s.Format(field.ByName(c.PartBy)))%uint64(c.Parts)) == c.Part-1
	}
	return c.PartBy == "" || owns(e.New) || e.Old != nil && owns(e.Old)
}

// ownOffsets returns a copy of all offsets in which the buckets of other parts are notOwned.
func (c Consumer) ownOffsets(all Offsets) Offsets {
	own := slices.Clone(all)
	for id := range own {
		if c.PartBy == "" && id%c.Parts != c.Part-1 {
			own[id] = notOwned
		}
	}
	return own
}

// minOffsets returns, for each bucket, the lowest of n readers' offsets.
func minOffsets(n int, of func(i int) Offsets) Offsets {
	lowest := slices.Repeat(Offsets{math.MaxInt64}, cis.Buckets)
	for i := range n {
		for id, offset := range of(i) {
			if offset != notOwned {
				lowest[id] = min(lowest[id], offset)
			}
		}
	}
	return lowest
}
