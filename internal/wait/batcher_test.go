package wait

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestABatcherJoinsThoseWhoAskDuringACall(t *testing.T) {
	for _, c := range []struct {
		name         string
		maxWait      time.Duration
		secondLeaves bool
		want         string
	}{
		{"they wait for the call before", 0, false, "[[1] at 10s [2 3] at 20s [2 3] at 20s]"},
		{"they wait only so long", 5 * time.Second, false, "[[1] at 10s [2 3] at 16s [2 3] at 16s]"},
		{"one who leaves fails no other", 0, true, "[[1] at 10s context canceled at 12s [3] at 22s]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			b := Batcher[int, string]{MaxWait: c.maxWait, Call: func(ctx context.Context, requests []int) (string, error) {
				For(ctx, 10*time.Second)
				return fmt.Sprint(requests), ctx.Err()
			}}
			got := make([]string, 3)
			for i := range got {
				ctx, leave := context.WithCancel(t.Context())
				defer leave()
				if i == 1 && c.secondLeaves {
					time.AfterFunc(11*time.Second, leave)
				}
				go func() {
					result, err := b.Do(ctx, i+1)
					if err != nil {
						result = err.Error()
					}
					got[i] = fmt.Sprint(result, " at ", time.Since(began))
				}()
				time.Sleep(time.Second) // The clock is synctest's own.
			}
			time.Sleep(time.Minute)
			synctest.Wait()
			if fmt.Sprint(got) != c.want {
				t.Errorf("%s: got %v, want %v", c.name, got, c.want)
			}
		})
	}
}
