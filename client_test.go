//go:build unix && client

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/pgtest"
)

// This test downloads and builds the generator, so it runs only with `-tags client`.
func TestAGeneratedClient(t *testing.T) {
	c := newCompany(t)
	blocked := simulator.FindItem(0, simulator.Blocked)
	const script = `curl -fsS "$1/openapi.json" > api/openapi.json && go generate && go run . "$@"`
	shell := exec.CommandContext(t.Context(), "sh", "-c", script, "sh", c.address, simulator.FindItem(0, 0), blocked)
	shell.Dir = "examples/client"
	shell.Env = append(os.Environ(), "KEY="+c.key)
	shell.Stderr = t.Output()
	out, err := shell.Output()
	pgtest.Must(t, err)
	want := "verdict ok []\nverdict bad [blocked]\nadded 2 to Shop 12\nstop selling " + blocked + " [" +
		strings.Join(simulator.Truth(blocked, 0).OGVs, " ") + "]\n"
	pgtest.Equal(t, "what it prints", string(out), want)
}
