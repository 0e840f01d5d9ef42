package queue

import (
	"context"
	"time"
)

// ChunkSize is large enough that each bucket gets about one batch of rows that lie next to each other.
const ChunkSize = 200_000

// Chunks passes what arrives on codes to take, a chunk at a time, until codes is
// closed. If the source is slow, a code waits a second at most.
func Chunks(ctx context.Context, codes <-chan string, take func([]string) error) error {
	var chunk []string
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for open := true; open; {
		var code string
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-tick.C:
		case code, open = <-codes:
			if open {
				chunk = append(chunk, code)
				if len(chunk) < ChunkSize {
					continue
				}
			}
		}
		if len(chunk) > 0 {
			if err := take(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
			tick.Reset(time.Second)
		}
	}
	return nil
}
