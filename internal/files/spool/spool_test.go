package spool

import (
	"io"
	"strings"
	"testing"
)

func TestASpoolMovesToDisk(t *testing.T) {
	var s Spool
	defer s.Close()
	pieces := []string{"start", strings.Repeat("x", defaultMemory), "end"}
	for _, piece := range pieces {
		_, _ = io.WriteString(&s, piece)
	}
	whole, err := s.Reader()
	if err != nil || s.memory.Cap() != 0 {
		t.Fatal(err, s.memory.Cap())
	}
	if text, _ := io.ReadAll(whole); string(text) != strings.Join(pieces, "") {
		t.Errorf("got %d bytes that start with %.10q", len(text), text)
	}
}
