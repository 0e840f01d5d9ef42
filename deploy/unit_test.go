//go:build linux

package deploy_test

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

// unitValues returns what the unit gives for a key.
func unitValues(t *testing.T, key string) (values []string) {
	t.Helper()
	for line := range strings.Lines(read(t, "package/sverka.service")) {
		if value, ok := strings.CutPrefix(line, key+"="); ok {
			values = append(values, strings.Fields(value)...)
		}
	}
	return values
}

// underUnit gives a command the unit's environment and its limit on core dumps.
func underUnit(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	t.Helper()
	cmd.Env = append(cmd.Env, unitValues(t, "Environment")...)
	cmd.Args = append([]string{"sh", "-c", "ulimit -c " + unitValues(t, "LimitCORE")[0] + ` && exec "$@"`, "sh"}, cmd.Args...)
	cmd.Path = "/bin/sh"
	return cmd
}

// restarted applies the unit's rule to a process that has ended. The exit code is -1 after a signal.
func restarted(t *testing.T, cmd *exec.Cmd) bool {
	t.Helper()
	return slices.Equal(unitValues(t, "Restart"), []string{"always"}) &&
		!slices.Contains(unitValues(t, "RestartPreventExitStatus"), strconv.Itoa(cmd.ProcessState.ExitCode()))
}

func TestTheUnitRestartsAfterAPanicOrAFatalError(t *testing.T) {
	const variable = "CRASH_WITH"
	crashes := map[string]func(){
		"panic: on purpose": func() { panic("on purpose") },
		"fatal error: sync": new(sync.Mutex).Unlock,
	}
	if crash := crashes[os.Getenv(variable)]; crash != nil { // This is the child process.
		go crash()
		select {}
	}
	program, err := os.Executable()
	pgtest.Must(t, err)
	for message := range crashes {
		cmd := exec.CommandContext(t.Context(), program, "-test.run", t.Name())
		cmd.Env = []string{variable + "=" + message}
		if out, _ := underUnit(t, cmd).CombinedOutput(); !strings.Contains(string(out), message) || !restarted(t, cmd) {
			t.Errorf("%s: %v\n%.300s", message, cmd.ProcessState, out)
		}
	}
}

func TestTheUnitRestartsACrashedServeButNotWrongSettings(t *testing.T) {
	t.Parallel()
	env := clitest.Installed(pgtest.URL(t), apitest.New(t, simulator.Options{}).URL)

	wrong := underUnit(t, env.With("API_TIMEOUT", "soon").Command(t, "serve"))
	clitest.Watch(t, wrong).Exits(t, 2)
	pgtest.Equal(t, "restarted after wrong settings", restarted(t, wrong), false)

	// Not through Watch, which takes any word of a panic in the stack dump for a failure.
	var log clitest.Buffer
	serve := underUnit(t, env.Command(t, "serve"))
	serve.Stderr = &log
	pgtest.Must(t, serve.Start())
	pgtest.Await(t, "it serves", func() bool { return strings.Contains(log.String(), "address=") })
	pgtest.Must(t, serve.Process.Signal(syscall.SIGSEGV))
	_ = serve.Wait()
	pgtest.Equal(t, "restarted after a crash", restarted(t, serve), true)
}
