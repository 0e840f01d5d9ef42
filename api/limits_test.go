package api

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAClientByItselfStaysUnderTheRegistrysLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, err := New(nil, Options{URL: "http://registry.invalid"})
		if err != nil {
			t.Fatal(err)
		}
		began := time.Now()
		for range RateLimit + 1 {
			if _, err := client.limits.Gate.Wait(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if took := time.Since(began); took <= time.Second || took > 2*time.Second {
			t.Errorf("51 requests took %v", took)
		}
	})
}
