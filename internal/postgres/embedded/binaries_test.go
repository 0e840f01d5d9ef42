//go:build unix

package embedded

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOldGlibcIsExplained(t *testing.T) {
	const script = "#!/bin/sh\necho \"$0: /lib64/libc.so.6: version \\`GLIBC_2.36' not found (required by $0)\" >&2\nexit 1\n"
	bin := t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "postgres"), []byte(script), 0o700))
	err := checkDownloaded(t.Context(), bin)
	if err == nil || !strings.Contains(err.Error(), "needs glibc 2.36") || strings.Contains(err.Error(), "libc.so.6") {
		t.Errorf("got %v", err)
	}

	working, err := findBinaries(t.Context(), options(""), "")
	must(t, err)
	must(t, checkDownloaded(t.Context(), working))
}
