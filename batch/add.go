package batch

import (
	"context"
	"fmt"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/queue"
)

// AddOptions say how codes are added. The zero value queues them now, at the lowest priority.
type AddOptions struct {
	// Priority orders the first checks. The higher goes first, and 255 is urgent.
	Priority uint8
	// At is the earliest time of the first check.
	At time.Time
	// Ref is a note of at most 500 bytes that is kept with each new code, such as a document's number.
	Ref string
	// SerialLength decides the one ambiguous form of a code: 31 characters with no GS and "93"
	// at positions 26 and 27. With 7 that is a beer code and its crypto tail. Otherwise it has no tail.
	SerialLength int
}

// AddResult counts what Add did. Each code that was given is either added or known.
type AddResult struct {
	Added int
	Known int
	// Restored counts the known codes that had been forgotten, and are now checked again.
	Restored int
	// Moved counts the known codes that were another account's. Add moves them only if the queue's Options name an account.
	Moved int
}

// Add queues codes for their first check. A code may be in any form that scanners and
// files give it. Its crypto tail is dropped, and is neither stored nor put in an error.
// If any code or option is not valid, Add stores nothing.
//
// Adding a code again is harmless. A forgotten code is restored, and one that still waits gets
// the higher priority and the earlier time. A failure of the database may leave some of
// the codes added, so repeat the call.
func (q *Queue) Add(ctx context.Context, codes []string, opts AddOptions) (AddResult, error) {
	if err := queue.ValidateTime(opts.At); err != nil {
		return AddResult{}, fmt.Errorf("add codes: the option At %w", err)
	}
	if err := queue.ValidateRef(opts.Ref); err != nil {
		return AddResult{}, fmt.Errorf("add codes: the option Ref %w", err)
	}
	parser := cis.Parser{SerialLength: opts.SerialLength}
	identities := make([]string, len(codes))
	for i, text := range codes {
		code, err := parser.Parse(text)
		if err != nil {
			return AddResult{}, fmt.Errorf("add codes: nothing was added, because codes[%d] is not valid: %w", i, err)
		}
		identities[i] = code.CIS
	}
	result, err := queue.Add(ctx, q.pool, identities, queue.AddOptions{
		Account: q.account, Move: q.opts.Account != "", Priority: opts.Priority, At: opts.At, Ref: opts.Ref,
	})
	return AddResult{Added: result.Added, Known: result.Known, Restored: result.Restored, Moved: result.Moved}, err
}
