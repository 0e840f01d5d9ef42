// Package clitest runs sverka's commands. Start runs one inside the test's process, which is cheap.
// Spawn starts a real process, for tests of signals, kills and pipes. The test binary then plays the
// program, so the race detector watches it too.
package clitest

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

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

// Env is the settings of a command, by their names in the environment less SVERKA_.
type Env map[string]string

// processVariables may be in an Env too. They keep their names, and only a process can have its own.
var processVariables = []string{"TMPDIR", "TZ"}

// localeVariables keep their names too.
var localeVariables = []string{"LANG", "LC_ALL"}

func (env Env) variables() []string {
	var variables []string
	for name, value := range env {
		if !slices.Contains(processVariables, name) && !slices.Contains(localeVariables, name) {
			name = "SVERKA_" + name
		}
		variables = append(variables, name+"="+value)
	}
	return variables
}

// withNoFile keeps a command from reading a config.yaml that the test has not named.
func withNoFile(args []string) []string { return append([]string{"--config", os.DevNull}, args...) }

// Process is a running command.
type Process struct {
	Out, Err Buffer
	// Done is closed when it has ended.
	Done chan struct{}

	args     []string
	signal   func(os.Signal)
	exitCode int
}

// Start starts a command with the given standard input. It is stopped when the test ends.
// It runs inside the test's process, unless env has one of the processVariables.
func (env Env) Start(t *testing.T, input string, args ...string) *Process {
	t.Helper()
	return env.StartOn(t, nil, input, args...)
}

// StartOn is Start for a command that uses the given pool, and opens none of its own. That is much cheaper
// for a test with many commands, because PostgreSQL spends most of a short command on warming up its connections.
func (env Env) StartOn(t *testing.T, pool *pgxpool.Pool, input string, args ...string) *Process {
	t.Helper()
	if slices.ContainsFunc(processVariables, func(name string) bool { return env[name] != "" }) {
		return env.Spawn(t, input, args...)
	}
	if env["DISPATCHER_GRACE"] == "" {
		env = env.With("DISPATCHER_GRACE", "100ms") // It cannot be killed, so a hanging batch would hold up the test's end.
	}
	ctx, stop := context.WithCancel(t.Context())
	p := &Process{args: args, Done: make(chan struct{})}
	p.signal = func(signal os.Signal) {
		if signal != os.Interrupt && signal != syscall.SIGTERM {
			t.Errorf("%s cannot get the signal %q: start it with Spawn", args, signal)
		}
		stop()
	}

	var copying sync.WaitGroup
	in := cli.Invocation{
		Args:    withNoFile(args),
		Environ: env.variables(),
		Stdin:   pipeFrom(t, &copying, input),
		Stdout:  pipeTo(t, &copying, &p.Out),
		Stderr:  pipeTo(t, &copying, &p.Err),
		Pool:    pool,
	}
	go func() {
		defer close(p.Done)
		p.exitCode = cli.Run(ctx, in)
		in.Stdin.Close()
		in.Stdout.Close()
		in.Stderr.Close()
		copying.Wait()
	}()
	p.awaitAtCleanup(t)
	return p
}

// pipeFrom returns a pipe from which the text can be read.
func pipeFrom(t *testing.T, copying *sync.WaitGroup, text string) *os.File {
	t.Helper()
	reader, writer, err := os.Pipe()
	pgtest.Must(t, err)
	copying.Go(func() {
		defer writer.Close()
		_, _ = writer.WriteString(text) // A command need not read its input.
	})
	return reader
}

// pipeTo returns a pipe whose content goes to the buffer.
func pipeTo(t *testing.T, copying *sync.WaitGroup, buffer *Buffer) *os.File {
	t.Helper()
	reader, writer, err := os.Pipe()
	pgtest.Must(t, err)
	copying.Go(func() {
		defer reader.Close()
		_, _ = io.Copy(buffer, reader)
	})
	return writer
}

// Spawn is Start with a real process. It is killed when the test ends.
func (env Env) Spawn(t *testing.T, input string, args ...string) *Process {
	t.Helper()
	cmd := env.Command(t, args...)
	cmd.Stdin = strings.NewReader(input)
	return Watch(t, cmd)
}

// Command returns a real process that is yet to start. It reads no settings but those in env.
func (env Env) Command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	program, err := os.Executable()
	pgtest.Must(t, err)
	cmd := exec.CommandContext(t.Context(), program, withNoFile(args)...)
	cmd.Env = append(env.variables(),
		playing+"=1", "GORACE=atexit_sleep_ms=0", "PATH="+os.Getenv("PATH"), "HOME="+os.Getenv("HOME"))
	return cmd
}

// Watch starts a real process, and keeps what it prints unless that goes elsewhere.
func Watch(t *testing.T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{args: cmd.Args[1:], Done: make(chan struct{})}
	p.signal = func(signal os.Signal) { _ = cmd.Process.Signal(signal) }
	cmd.Stderr = &p.Err
	if cmd.Stdout == nil {
		cmd.Stdout = &p.Out
	}
	pgtest.Must(t, cmd.Start())
	go func() {
		defer close(p.Done)
		_ = cmd.Wait()
		p.exitCode = cmd.ProcessState.ExitCode()
	}()
	p.awaitAtCleanup(t)
	return p
}

// awaitAtCleanup makes the test wait for the command's end, and fail if it has logged a race or a panic.
func (p *Process) awaitAtCleanup(t *testing.T) {
	t.Helper()
	t.Cleanup(func() {
		p.await(t)
		if log := p.Err.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			t.Errorf("%s:\n%s", p.args, log)
		}
	})
}

func (p *Process) await(t *testing.T) {
	t.Helper()
	select {
	case <-p.Done:
	case <-time.After(pgtest.Patience):
		t.Fatalf("%s does not end:\n%s", p.args, p.Err.String())
	}
}

// Exits waits for the command, ends the test unless it exits with the code, and returns its output.
// The code of a killed process is -1.
func (p *Process) Exits(t *testing.T, code int) string {
	t.Helper()
	p.await(t)
	if p.exitCode != code {
		t.Fatalf("%s exited with %d, want %d:\n%s%s", p.args, p.exitCode, code, p.Out.String(), p.Err.String())
	}
	return p.Out.String()
}

// Signal sends a signal, unless the command has ended. A command inside the test's process
// takes only SIGINT and SIGTERM, which stop it.
func (p *Process) Signal(signal os.Signal) { p.signal(signal) }

// Ended reports whether the command has ended.
func (p *Process) Ended() bool {
	select {
	case <-p.Done:
		return true
	default:
		return false
	}
}

// Says waits until the command has printed the text, and returns the word that follows it.
func (p *Process) Says(t *testing.T, text string) (next string) {
	t.Helper()
	pgtest.Await(t, "the command says "+text, func() bool {
		ended := p.Ended()
		_, rest, found := strings.Cut(p.Out.String()+p.Err.String(), text)
		if !found && ended {
			t.Fatalf("%s ended without saying %q:\n%s", p.args, text, p.Err.String())
		}
		if words := strings.Fields(rest); len(words) > 0 {
			next = words[0]
		}
		return found
	})
	return next
}

// Buffer can be read while a command writes to it.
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
