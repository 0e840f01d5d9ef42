package check

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/queue"
	"sverka/internal/wait"
)

// urgentCodes are the codes that one check needs fresh answers for.
type urgentCodes struct {
	codes []string
	queue.UrgentRequest
}

// newEnqueueBatcher queues the codes of many checks together. Queueing the codes of one check locks
// most buckets, so checks cannot do it in parallel. One call for all of them takes about as long as a call for one.
func newEnqueueBatcher(pool *pgxpool.Pool) *wait.Batcher[urgentCodes, struct{}] {
	return &wait.Batcher[urgentCodes, struct{}]{Call: func(ctx context.Context, checks []urgentCodes) (struct{}, error) {
		requests := make(map[string]queue.UrgentRequest, len(checks[0].codes))
		for _, check := range checks {
			for _, code := range check.codes {
				merged := check.UrgentRequest
				if other, ok := requests[code]; ok {
					merged.Fresh = merged.Fresh.Stricter(other.Fresh)
					merged.NoTrack = other.NoTrack && check.NoTrack
				}
				requests[code] = merged
			}
		}
		return struct{}{}, queue.EnqueueUrgent(ctx, pool, requests)
	}}
}
