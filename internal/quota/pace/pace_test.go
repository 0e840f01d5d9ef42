package pace

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheDefaultStaysUnderTheRegistrysLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		elapsed := func(ctx context.Context) time.Duration {
			limiter, began := Default(), time.Now()
			for range RegistryLimit + 1 {
				if err := limiter.Wait(ctx); err != nil {
					t.Fatal(err)
				}
			}
			return time.Since(began)
		}
		if alone := elapsed(t.Context()); alone <= time.Second || alone > 2*time.Second {
			t.Errorf("51 requests took %v", alone)
		}
		if offered := elapsed(With(t.Context(), Local(1))); offered != RegistryLimit*time.Second {
			t.Errorf("with an offered limit of 1 a second, 51 requests took %v", offered)
		}
	})
}
