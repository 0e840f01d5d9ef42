package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASpoolMovesToDisk(t *testing.T) {
	var s Spool
	defer s.Close()
	pieces := []string{"start", strings.Repeat("x", spoolMemory), "end"}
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

func TestOnlyDataOverTheLimitNeedsAFile(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, folder)
	}
	for text, wantFile := range map[string]bool{"": false, "1234": false, "12345": true} {
		s := Spool{MaxMemory: 4}
		if _, err := io.WriteString(&s, text); err != nil {
			t.Fatal(err)
		}
		whole, err := s.Reader()
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(whole); string(got) != text || s.Size() != int64(len(text)) || (s.file != nil) != wantFile {
			t.Errorf("%q came back as %q, with size %d and file %v", text, got, s.Size(), s.file)
		}
		s.Close()
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left after Close", left)
	}
}

func TestAMissingTemporaryFolderIsAnError(t *testing.T) {
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "missing"))
	}
	s := Spool{MaxMemory: 1}
	defer s.Close()
	if _, err := io.WriteString(&s, "12"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
