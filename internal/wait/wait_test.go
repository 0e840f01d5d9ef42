package wait

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestASignalIsKeptForTheNextWaitOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSignal()
		began := time.Now()
		s.Raise()
		s.Raise()
		for _, want := range []time.Duration{0, time.Hour} {
			if !s.Wait(t.Context(), time.Hour) || time.Since(began) != want {
				t.Errorf("waited for %v, want %v", time.Since(began), want)
			}
		}
	})
}

func TestWaitsEndWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if For(ctx, time.Hour) || NewSignal().Wait(ctx, time.Hour) {
		t.Error("an ended context was reported alive")
	}
}

func TestEveryRepeatsUntilStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		stop := Every(time.Second, func() { calls++ })
		time.Sleep(3500 * time.Millisecond)
		stop()
		time.Sleep(time.Hour)
		if calls != 3 {
			t.Errorf("%d calls, want 3", calls)
		}
	})
}
