//go:build unix

package token_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"sverka/internal/testkit/pgtest"
	"sverka/token"
)

func TestASignCommandEndsWithItsChildren(t *testing.T) {
	t.Parallel()
	// The child holds a named pipe open for as long as it lives.
	const child = `(echo started; exec sleep 60) >"$0" 2>&1 & `
	for name, test := range map[string]struct {
		script  string
		timeout time.Duration
		stop    bool
	}{
		"it hangs":     {script: child + "wait", timeout: 2 * time.Second},
		"sverka stops": {script: child + "wait", stop: true},
		"it fails":     {script: `exec 3>"$0"; echo started >&3; sleep 60 >&3 2>&3 & exit 1`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "pipe")
			pgtest.Must(t, syscall.Mkfifo(path, 0o600))
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			failure := make(chan error, 1)
			go func() {
				_, err := token.SignInOptions{Command: []string{"sh", "-c", test.script, path}, Timeout: test.timeout}.Sign(ctx, "")
				failure <- err
			}()
			pipe, err := os.Open(path)
			pgtest.Must(t, err)
			defer pipe.Close()
			began := time.Now()
			if test.stop {
				stop()
			}
			_, err = io.ReadAll(pipe)
			pgtest.Must(t, err)
			if lived := time.Since(began); lived > 30*time.Second {
				t.Errorf("the child lived for %v", lived)
			}
			if <-failure == nil {
				t.Error("the command gave a signature")
			}
		})
	}
}
