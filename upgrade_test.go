package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// The first release kept a keg's answer as first seen, however much was sold from it later.
func TestACheckDoesNotTrustAnAnswerFromBeforeTheUpgrade(t *testing.T) {
	url, registry := pgtest.EmptyURL(t), apitest.New(t, simulator.Options{})
	registry.Rewrite(func(code string, _ json.RawMessage) json.RawMessage {
		return fmt.Appendf(nil, `{"cisInfo": {"requestedCis": %q, "status": "INTRODUCED"}}`, code)
	})
	env := clitest.Installed(url, registry.URL)
	lookupsAfterCheck := func() int {
		env.Start(t, simulator.Code(1), "check", "--max-age", "24h", "-").Exits(t, 0)
		return len(registry.Lookups())
	}
	pgtest.Equal(t, "look-ups for a new code", lookupsAfterCheck(), 1)
	pgtest.Exec(t, pgtest.Connect(t, url), "UPDATE sverka.versions SET full_hash_num = NULL")
	pgtest.Equal(t, "look-ups after the upgrade", lookupsAfterCheck(), 2)
	pgtest.Equal(t, "look-ups with a fresh answer", lookupsAfterCheck(), 2)
}
