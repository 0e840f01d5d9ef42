//go:build unix

package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"sverka/internal/simulator"
	"sverka/internal/testkit/clitest"
	"sverka/internal/testkit/pgtest"
)

func (o output) lines(want int) output {
	o.Helper()
	pgtest.Equal(o, "lines of output", strings.Count(o.stdout, "\n"), want)
	return o
}

func TestFeedCommands(t *testing.T) {
	s := newSite(t)
	s.add(30)
	s.sverka(0, "feed", "read", "--consumer", "a").lines(0)
	s.sverka(0, "run")
	s.sverka(0, "feed", "list").prints("a  ", "30 events")
	s.sverka(0, "feed", "read", "--consumer", "a").lines(30).
		prints(`{"bucket":`, `"seq":1,"kind":"first_seen","cis":"01`, `"lifecycle_num":1,"changed":["status"`,
			`"old":null,"new":{"status":"`, `"at":"20`)
	s.sverka(0, "feed", "read", "--consumer", "a").lines(0)

	s.sverka(0, "feed", "seek", "--consumer", "a", "2020-01-01")
	one := s.sverka(0, "feed", "read", "--consumer", "a", "--part", "1/2")
	other := s.sverka(0, "feed", "read", "--consumer", "a", "--part", "2/2")
	output{t, one.stdout + other.stdout, ""}.lines(30)
	s.sverka(0, "feed", "seek", "--consumer", "b", "end")
	s.sverka(0, "feed", "list", "--json").lines(3).prints(`"consumer":"b","part":1,"parts":1`, `"lag_events":0`)
	s.sverka(0, "feed", "drop", "--consumer", "b")
	s.sverka(1, "feed", "drop", "--consumer", "b").warns("no such consumer")

	s.sverka(2, "feed", "read").warns("consumer")
	s.sverka(2, "feed", "read", "--consumer", "a", "--part", "0/2").warns("I from 1")
	s.sverka(2, "feed", "read", "--consumer", "a", "--part-by", "colour").warns("owner_inn")

	s.sverka(0, "feed", "seek", "--consumer", "a", "start")
	s.with("FEED_RETENTION", "1ms", "FEED_MAX_RETENTION", "1ms").sverka(0, "run")
	s.sverka(1, "feed", "read", "--consumer", "a").warns("have been deleted", "feed seek")
}

func TestFollowWaitsAndKeepsASecondReaderOut(t *testing.T) {
	s := newSite(t)
	follower := s.env.Start(t, "", "feed", "read", "--consumer", "a", "--follow")
	s.add(10)
	s.sverka(0, "run")
	pgtest.Await(t, "the events are printed", func() bool { return strings.Count(follower.Out.String(), "\n") == 10 })
	s.sverka(1, "feed", "read", "--consumer", "a").warns("another reader")

	follower.Signal(syscall.SIGTERM)
	follower.Exits(t, 0)
	s.sverka(0, "feed", "read", "--consumer", "a").lines(0)
}

func TestABrokenPipeLosesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells what is left in a pipe")
	}
	s := newSite(t)
	s.add(10)
	s.sverka(0, "run")

	// All ten events fit the pipe, so the write succeeds. The reader dies with them unread.
	r, w, err := os.Pipe()
	pgtest.Must(t, err)
	cmd := s.env.Command(t, "feed", "read", "--consumer", "a")
	cmd.Stdout = w
	writer := clitest.Watch(t, cmd)
	w.Close()
	_, err = r.Read(make([]byte, 1))
	pgtest.Must(t, err)
	r.Close()
	writer.Exits(t, 1)
	s.sverka(0, "feed", "read", "--consumer", "a").lines(10)
}

func TestFindNeedsNoDaemon(t *testing.T) {
	s := newSite(t)
	s.add(600)
	s.sverka(0, "run")
	box := pgtest.Value[string](t, s.pool, "SELECT min(parent) FROM sverka.current_codes")
	s.sverka(0, "find", "--json", "parent", box).lines(s.count("current_codes WHERE parent = '"+box+"'")).
		prints(`{"cis":"01`, `","status":"`)
	s.sverka(0, "find", "parent", "nowhere").lines(0).warns("No code")
	s.sverka(1, "find", "owner_inn", simulator.Owner).warns("sverka index add owner_inn")
	s.sverka(2, "index", "add", "colour").warns("cannot be indexed")

	s.sverka(0, "index", "add", "owner_inn")
	s.sverka(0, "index", "status").prints("parent     ready", "building, 0%")
	pgtest.Exec(t, s.pool, "UPDATE sverka.leader SET node = 1, daemon = true, renewed_at = now(), lease = '1h'") // a busy daemon
	s.sverka(0, "find", "owner_inn", simulator.Owner).lines(0).warns("still building")
	pgtest.Exec(t, s.pool, "UPDATE sverka.leader SET lease = '0'")
	s.sverka(0, "find", "owner_inn", simulator.Owner).lines(s.count("current_codes WHERE owner_inn = '" + simulator.Owner + "'"))

	pgtest.Exec(t, s.pool, "DELETE FROM sverka.index_entries WHERE code < 1e11")
	s.sverka(3, "index", "verify", "owner_inn").warns("--anew")
	s.sverka(0, "index", "build", "--anew", "owner_inn")
	s.sverka(0, "index", "verify", "--json", "owner_inn").prints(`"codes":600`, `"missing":0,"stale":0`)
	s.sverka(0, "index", "status", "--json", "owner_inn").lines(1).prints(`"building":false`, `"values_over_100":1`)
	s.sverka(0, "index", "drop", "owner_inn")
	s.sverka(1, "index", "status", "owner_inn")
}

func TestServeDeliversWebhooksAndKeepsIndexesUp(t *testing.T) {
	s := newSite(t)
	var received clitest.Buffer
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"forgotten"`) {
			http.Error(w, "never", http.StatusBadRequest)
		} else {
			_, _ = received.Write(body)
		}
	}))
	defer receiver.Close()
	s.add(60)
	s.sverka(0, "index", "add", "gtin")
	s.with("WEBHOOKS_SHOP_URL", receiver.URL, "WEBHOOKS_SHOP_SECRET", "whsec_"+strings.Repeat("A", 32)).env.Start(t, "", "serve")
	pgtest.Await(t, "events arrive", func() bool { return strings.Count(received.String(), `"first_seen"`) == 60 })
	pgtest.Await(t, "the indexes are complete", func() bool {
		return s.count("index_entries") == s.count("current_codes WHERE parent <> ''")+s.count("current_codes WHERE gtin <> ''")
	})

	s.pipe(list(0, 1), 0, "forget", "-")
	pgtest.Await(t, "an event is parked", func() bool { return s.count("parked_events") == 1 })
	s.sverka(0, "feed", "parked").prints("shop", "forgotten", `HTTP 400: "never"`)
	s.sverka(0, "feed", "replay", "--consumer", "shop", "--json").prints(`{"events":1}`)
	s.sverka(0, "feed", "discard", "--consumer", "shop").prints("Discarded 1 event.")
}
