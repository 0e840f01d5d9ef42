package deploy_test

import (
	"slices"
	"strings"
	"testing"
)

const composeFile = "../docker-compose.yml"

func TestTheComposeFileIsValid(t *testing.T) {
	t.Parallel()
	passes(t, tool(t, "docker-compose", "--file", composeFile, "config", "--quiet"))
}

func TestComposePublishesOnLoopbackOnly(t *testing.T) {
	type service struct{ Ports []string }
	var published []string
	for _, s := range decode[struct{ Services map[string]service }](t, composeFile).Services {
		published = append(published, s.Ports...)
	}
	if len(published) == 0 {
		t.Fatal("found no ports")
	}
	for _, port := range published {
		if !strings.HasPrefix(port, "127.0.0.1:") {
			t.Errorf("%s is open to other machines", port)
		}
	}
}

func TestReadOnlyContainersCanWriteTemporaryFiles(t *testing.T) {
	type service struct {
		ReadOnly bool `yaml:"read_only"`
		Tmpfs    []string
	}
	services := decode[struct{ Services map[string]service }](t, composeFile).Services
	if !services["sverka"].ReadOnly {
		t.Error("sverka's container is not read-only")
	}
	for name, s := range services {
		if s.ReadOnly && !slices.Contains(s.Tmpfs, "/tmp:mode=1777") {
			t.Errorf("%s has no writable /tmp", name)
		}
	}
}
