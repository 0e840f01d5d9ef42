package pgtest

import (
	"os"
	"strings"
	"testing"
	"time"
)

// Full is set if slow, exhaustive tests are to run whole. Otherwise they may try fewer cases.
var Full = os.Getenv("SVERKA_TEST_FULL") != ""

// Heavy leaves a test of the whole product, such as one with a browser, to a step of its own in .ci/run.
// It would otherwise slow down the tests that run beside it.
func Heavy(t *testing.T) {
	t.Helper()
	if !Full && os.Getenv("SVERKA_TEST_HEAVY") == "" {
		t.Skip("it is heavy: set SVERKA_TEST_HEAVY to run it")
	}
}

// Slow leaves a test to .ci/full, so that `go test ./...` stays quick.
func Slow(t *testing.T) {
	t.Helper()
	if !Full {
		t.Skip("it is slow: set SVERKA_TEST_FULL to run it")
	}
}

// Patience is how long a test waits for what must come. It only ends a test that hangs,
// so it is long enough for a busy machine with the race detector on.
const Patience = 3 * time.Minute

// Await returns once the condition holds, and ends the test if it never does.
func Await(t TB, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); {
		waited := time.Since(began)
		if waited > Patience {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(5*time.Millisecond + waited/20) // A long wait asks less often, and leaves the cores to the work.
	}
}

// Equal ends the test unless got is want.
func Equal[T comparable](t TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// Contains ends the test unless the text has every one of the parts. A failure shows the text.
func Contains(t TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// Lacks ends the test if the text has any of the parts. A failure shows the text.
func Lacks(t TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q should not be in:\n%s", part, text)
		}
	}
}
