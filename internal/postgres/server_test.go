package postgres_test

import (
	"testing"

	"sverka/internal/postgres"
)

func TestOldVersionsAreRefused(t *testing.T) {
	for version, refused := range map[string]bool{"9.6.24": true, "14.13 (Debian 14.13-1)": true, "15.0": false, "18beta1": false} {
		if err := postgres.CheckVersion(version); (err != nil) != refused {
			t.Errorf("%s: %v", version, err)
		}
	}
}
