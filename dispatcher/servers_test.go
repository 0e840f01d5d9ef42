package dispatcher_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// exampleT stands in for the testing.T that an example does not have.
type exampleT struct{ cleanups []func() }

func (*exampleT) Helper()                           {}
func (*exampleT) Context() context.Context          { return context.Background() }
func (*exampleT) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (t *exampleT) Cleanup(cleanup func())          { t.cleanups = append(t.cleanups, cleanup) }

// startTestServers returns the addresses of an empty database and of a simulator of the registry.
func startTestServers() (databaseURL, apiURL string, stop func()) {
	t := &exampleT{}
	return pgtest.EmptyURL(t), apitest.New(t, simulator.Options{}).URL, func() {
		for _, cleanup := range slices.Backward(t.cleanups) {
			cleanup()
		}
	}
}
