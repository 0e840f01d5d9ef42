package main

import (
	"bytes"
	"os"
	"testing"
)

func TestDashboardsAreUpToDate(t *testing.T) {
	for _, b := range boards {
		want, err := b.render()
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(b.file()); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run `go run .` in deploy/grafana/generator", b.file())
		}
	}
}
