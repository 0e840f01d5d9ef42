package doctor

import (
	"strings"
	"testing"
	"time"
)

// findingOf returns the one finding about a part.
func findingOf(t *testing.T, e *Examination, part string) Finding {
	t.Helper()
	if len(e.findings) != 1 || e.findings[0].Part != part {
		t.Fatalf("got %+v, want one finding about %s", e.findings, part)
	}
	return e.findings[0]
}

func TestTuningAdvice(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		change func(*server)
		result Result
		fix    string
	}{
		"enough":             {func(*server) {}, OK, ""},
		"no autovacuum":      {func(s *server) { s.Autovacuum = false }, Failed, "autovacuum = on"},
		"no fsync":           {func(s *server) { s.Durable = false }, Warn, "Turn both on"},
		"small buffers":      {func(s *server) { s.SharedBuffers = 128 * mb }, Warn, "shared_buffers = '512MB'"},
		"small WAL":          {func(s *server) { s.MaxWAL = 128 * mb }, Warn, "max_wal_size = '768MB'"},
		"few connections":    {func(s *server) { s.Connections = 19 }, Warn, "max_connections"},
		"an old transaction": {func(s *server) { s.OldestTransaction = 2 * time.Hour }, Warn, "pg_stat_activity"},
	} {
		s := server{Autovacuum: true, Durable: true, SharedBuffers: 1024 * mb, MaxWAL: 1024 * mb, Connections: 20}
		tt.change(&s)
		var e Examination
		e.applyRules("tuning", "enough", s.tuning(1_000_000, 20))
		if got := findingOf(t, &e, "tuning"); got.Result != tt.result || !strings.Contains(got.Fix, tt.fix) {
			t.Errorf("%s: got %+v, want %s and %q", name, got, tt.result, tt.fix)
		}
	}
}

func TestASlowReplyIsNoClockSkew(t *testing.T) {
	t.Parallel()
	sent := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	received := sent.Add(time.Minute)
	for want, theirs := range map[string]time.Time{
		"agrees with the database's":  sent.Add(30 * time.Second),
		"10s behind the database's":   received.Add(10 * time.Second),
		"10s ahead of the database's": sent.Add(-10 * time.Second),
	} {
		var e Examination
		e.compareClock("database", theirs, sent, received)
		if got := findingOf(t, &e, "clock"); got.Detail != want {
			t.Errorf("got %q, want %q", got.Detail, want)
		}
	}
}
