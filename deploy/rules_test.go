// Package deploy_test tries the files in this folder on the programs that read them.
package deploy_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"sverka/internal/code/rules"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// tool returns a command of another program. Outside CI, the test is skipped without it.
func tool(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	if cmd.Err != nil && os.Getenv("CI") == "" {
		t.Skipf("%v: .ci/run installs it", cmd.Err)
	}
	pgtest.Must(t, cmd.Err)
	return cmd
}

func passes(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", cmd, err, out)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	pgtest.Must(t, err)
	return string(text)
}

// decode reads YAML, or JSON, which is YAML too.
func decode[T any](t *testing.T, path string) (value T) {
	t.Helper()
	pgtest.Must(t, yaml.Unmarshal([]byte(read(t, path)), &value))
	return value
}

type alert struct {
	Alert, Expr string
	Annotations struct{ Runbook string }
}

func alerts(t *testing.T) (all []alert) {
	t.Helper()
	for _, group := range decode[struct{ Groups []struct{ Rules []alert } }](t, "prometheus/alerts.yml").Groups {
		all = append(all, group.Rules...)
	}
	if len(all) == 0 {
		t.Fatal("found no alerts")
	}
	return all
}

func TestPromtoolPassesTheRules(t *testing.T) {
	t.Parallel()
	passes(t, tool(t, "promtool", "check", "config", "prometheus/prometheus.yml"))
	passes(t, tool(t, "promtool", "test", "rules", "prometheus/alerts_test.yml"))
}

func TestEveryAlertHasATestAndARunbook(t *testing.T) {
	tests := read(t, "prometheus/alerts_test.yml")
	manual := read(t, "../docs/operations.md")
	for _, a := range alerts(t) {
		if !strings.Contains(tests, `{labels: '{alertname="`+a.Alert+`"`) {
			t.Errorf("no rule test makes %s fire", a.Alert)
		}
		if !strings.Contains(manual, "\n### "+a.Alert+"\n") {
			t.Errorf("%s has no runbook", a.Alert)
		}
		pgtest.Equal(t, "the link to the runbook", a.Annotations.Runbook, "docs/operations.md#"+strings.ToLower(a.Alert))
	}
}

func TestTheRuleTestsOfSoundBusinessHaveEveryNotice(t *testing.T) {
	_, rest, _ := strings.Cut(read(t, "prometheus/alerts_test.yml"), "name: sound business has only notices")
	test, _, _ := strings.Cut(rest, "- name:")
	for _, reason := range rules.Discrepancies {
		if !reason.IsAlarm() {
			pgtest.Contains(t, test, `sverka_discrepancies{job="sverka", reason="`+string(reason)+`"}`)
		}
	}
}

func TestAlertsReachTheirReceivers(t *testing.T) {
	t.Parallel()
	for severity, receiver := range map[string]string{"critical": "on-call", "warning": "mail"} {
		passes(t, tool(t, "amtool", "config", "routes", "test", "--config.file", "prometheus/alertmanager.yml",
			"--verify.receivers", receiver, "severity="+severity))
	}
}
