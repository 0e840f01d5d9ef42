package postgres_test

import (
	"context"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/testkit/pgtest"
)

func TestPoolsAndTheListenerLeaveAHostThatTurnsReadOnly(t *testing.T) {
	if pgtest.Citus != "" {
		t.Skip("the two hosts are single servers")
	}
	t.Parallel()
	servers, err := pgtest.StartServers(t.TempDir())
	t.Cleanup(func() { pgtest.Must(t, servers.Close()) })
	pgtest.Must(t, err)
	pgtest.Must(t, servers.AddServer())
	both, _ := url.Parse(servers.URL(0, "postgres"))
	second, _ := url.Parse(servers.URL(1, "postgres"))
	both.Host += "," + second.Host
	old := pgtest.Connect(t, servers.URL(0, "postgres"))
	promoted := pgtest.Connect(t, second.String())
	port := func(pool *pgxpool.Pool) string { return pgtest.Value[string](t, pool, "SHOW port") }

	reading := pgtest.Connect(t, both.String())
	pgtest.Equal(t, "the first host", port(reading), port(old))
	var (
		listener  sync.WaitGroup
		listening atomic.Bool
		received  atomic.Bool
	)
	ctx, stop := context.WithCancel(t.Context())
	defer listener.Wait()
	defer stop()
	listener.Go(func() {
		postgres.ListenWithPingInterval(ctx, reading, 100*time.Millisecond, func(topic postgres.Topic) {
			listening.Store(true)
			if topic == postgres.Work {
				received.Store(true)
			}
		})
	})
	pgtest.Await(t, "it listens", listening.Load)

	pgtest.Exec(t, old, "ALTER SYSTEM SET default_transaction_read_only = on")
	pgtest.Exec(t, old, "SELECT pg_reload_conf()")
	pgtest.Await(t, "a pool that never writes has moved", func() bool { return port(reading) == second.Port() })
	pgtest.Await(t, "the listener has moved", func() bool {
		pgtest.Must(t, postgres.SendOnAnySchema(ctx, promoted, func(tx *postgres.Tx) { tx.Notify(postgres.Work) }))
		return received.Load()
	})
}
