// Package clitest runs sverka as real processes. The test binary plays the program, so
// the race detector watches them too.
package clitest

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"sverka/internal/cli"
	"sverka/internal/testkit/pgtest"
)

const playing = "SVERKA_TEST_AS_PROGRAM"

// A process that was started as the program becomes it here, before the tests' variables are computed.
func init() {
	if os.Getenv(playing) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
}

// Env is the settings of a process, by their names in the environment less SVERKA_.
type Env map[string]string

// Command returns a process that is yet to start. It reads no settings but those in env.
func (env Env) Command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program, err := os.Executable()
	pgtest.Must(t, err)
	cmd := exec.CommandContext(t.Context(), program, append([]string{"--config", os.DevNull}, args...)...)
	cmd.Env = []string{playing + "=1", "GORACE=atexit_sleep_ms=0", "PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	for name, value := range env {
		if name != "TMPDIR" && name != "TZ" {
			name = "SVERKA_" + name
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// Process is a running sverka.
type Process struct {
	*exec.Cmd
	Out, Err Buffer
	// Done is closed when it has ended.
	Done chan struct{}
}

// Start starts a process with the given standard input. It is killed when the test ends.
func (env Env) Start(t *testing.T, input string, args ...string) *Process {
	t.Helper()
	cmd := env.Command(t, args...)
	cmd.Stdin = strings.NewReader(input)
	return Watch(t, cmd)
}

// Watch starts a command, and keeps what it prints unless that goes elsewhere.
func Watch(t *testing.T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Cmd: cmd, Done: make(chan struct{})}
	if cmd.Stderr = &p.Err; cmd.Stdout == nil {
		cmd.Stdout = &p.Out
	}
	pgtest.Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(p.Done)
	}()
	t.Cleanup(func() {
		<-p.Done
		if log := p.Err.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			t.Errorf("%s:\n%s", cmd.Args[3:], log)
		}
	})
	return p
}

// Exits waits for the process, ends the test unless it exits with the code, and returns its output.
func (p *Process) Exits(t *testing.T, code int) string {
	t.Helper()
	pgtest.Await(t, "the process exits", p.Ended)
	if got := p.ProcessState.ExitCode(); got != code {
		t.Fatalf("%s exited with %d, want %d:\n%s%s", p.Args[3:], got, code, p.Out.String(), p.Err.String())
	}
	return p.Out.String()
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.Process.Signal(signal) }

// Ended reports whether the process has.
func (p *Process) Ended() bool {
	select {
	case <-p.Done:
		return true
	default:
		return false
	}
}

// Says waits until the process has printed the text, and returns the word that follows it.
func (p *Process) Says(t *testing.T, text string) (next string) {
	t.Helper()
	pgtest.Await(t, "the process says "+text, func() bool {
		ended := p.Ended()
		_, rest, found := strings.Cut(p.Out.String()+p.Err.String(), text)
		if !found && ended {
			t.Fatalf("%s ended without saying %q:\n%s", p.Args[3:], text, p.Err.String())
		}
		next = append(strings.Fields(rest), "")[0]
		return found
	})
	return next
}

// Buffer can be read while a process writes to it.
type Buffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
