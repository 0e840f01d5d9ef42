package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/control"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
	"sverka/internal/status"
	"sverka/sql"
)

var readServer = sql.Query("read_server")

const (
	// extraConnections is how many a node opens outside its pool.
	extraConnections = 4

	mb = 1 << 20
	// A daily run rewrites rowBytes for each code, indexes included, and that makes walBytes of WAL.
	rowBytes, walBytes = 450, 700
	// Beyond these, more gains little.
	enoughBuffers, enoughWAL = 8192 * mb, 16384 * mb
)

// server is a row of read_server.
type server struct {
	Version                       string
	ReadOnly, Autovacuum, Durable bool
	SharedBuffers, MaxWAL         int64
	Connections                   int // those that other programs leave free
	OldestTransaction             time.Duration
}

// Database tests the server, the schema, the tuning and the clock.
func (e *Examination) Database(ctx context.Context, pool *pgxpool.Pool) {
	var (
		rows   []server
		now    time.Time
		before = time.Now()
	)
	err := postgres.SendOnAnySchema(ctx, pool, func(tx *postgres.Tx) {
		tx.Scan([]any{&now}, "SELECT now()")
		postgres.Collect(tx, &rows, readServer)
	})
	if e.failed("database", err, "Read the server's log.") {
		return
	}
	e.compareClock("database", now, before, time.Now())
	s := rows[0]
	e.applyRules("database", "PostgreSQL "+s.Version, []rule{
		{!s.ReadOnly, Failed, "it takes no writes", "Point database.url at the primary, with a role whose default_transaction_read_only is off."},
		{!postgres.IsDiskFull(postgres.CheckWritable(ctx, pool)), Failed, "the database's disk is full", "Make room on it, or make it larger."},
	})
	e.cluster(ctx, pool)
	codes := e.schema(ctx, pool)
	e.storedCodes(ctx)
	if s.ReadOnly {
		e.pool = nil // The rate limiter needs to write.
	}
	nodes := 1
	if e.state != nil {
		nodes = max(nodes, len(e.state.Nodes))
	}
	e.applyRules("tuning", fmt.Sprintf("enough for %d codes", codes), s.tuning(codes, nodes*(int(pool.Config().MaxConns)+extraConnections)))
}

// cluster tests the nodes of a Citus cluster. It adds no finding for a single server.
func (e *Examination) cluster(ctx context.Context, pool *pgxpool.Pool) {
	const fix = "Start the node, and let every node connect to every other as this role (pg_hba.conf, .pgpass)."
	workers, err := status.ReadCluster(ctx, pool)
	if e.failed("database", err, fix) || len(workers) == 0 {
		return
	}
	broken, err := status.BrokenLinks(ctx, pool)
	if !e.failed("database", err, fix) {
		e.applyRules("database", "Citus: "+workers.String(), []rule{
			{len(broken) == 0, Failed, "Citus: no connection from " + strings.Join(broken, ", from "), fix},
			{
				!slices.ContainsFunc(workers, func(w status.Worker) bool { return w.Shards == 0 }), Warn,
				"Citus: a worker holds none of the data: " + workers.String(), "Run `sverka migrate --citus` if none does; otherwise rebalance, as docs/operations.md says.",
			},
		})
	}
}

// schema tests the schema, and returns the number of codes.
func (e *Examination) schema(ctx context.Context, pool *pgxpool.Pool) int64 {
	if e.failed("schema", sql.Check(ctx, pool), "Run `sverka migrate`, with the newest sverka and a role that may create the schema.") {
		return 0
	}
	const fix = "Connect as the role that ran `sverka migrate`."
	total, err := bucket.Total(ctx, pool)
	if e.failed("schema", err, fix) {
		return 0
	}
	if e.state, err = control.Read(ctx, pool); !e.failed("schema", err, fix) {
		e.pool = pool
		e.pass("schema", "up to date")
	}
	return total.Codes()
}

// storedCodes looks for codes that were stored with their tails.
func (e *Examination) storedCodes(ctx context.Context) {
	if e.pool == nil {
		return
	}
	if misread, err := queue.FindMisread(ctx, e.pool); !e.failed("codes", err, "Read the server's log.") {
		e.applyRules("codes", "none holds a crypto tail", []rule{{
			len(misread) == 0, Warn, fmt.Sprintf("stored with a crypto tail, or misread in another way: %d", len(misread)),
			"Run `sverka forget --misread`. It adds their identities in their place.",
		}})
	}
}

func (s server) tuning(codes int64, connections int) []rule {
	atLeast := func(setting string, has, needs int64, then string) rule {
		return rule{
			has >= needs, Warn, fmt.Sprintf("%s is %d MB, which is little for %d codes", setting, has/mb, codes),
			fmt.Sprintf("ALTER SYSTEM SET %s = '%dMB', %s.", setting, (needs/(256*mb)+1)*256, then),
		}
	}
	return []rule{
		{s.Autovacuum, Failed, "autovacuum is off, so each daily run bloats the queues for good", "ALTER SYSTEM SET autovacuum = on, and reload."},
		{s.Durable, Warn, "fsync or synchronous_commit is off, so a crash can lose what was committed", "Turn both on, unless the data can be thrown away."},
		atLeast("shared_buffers", s.SharedBuffers, min(codes*rowBytes, enoughBuffers), "or a quarter of the memory if that is less, and restart"),
		atLeast("max_wal_size", s.MaxWAL, min(codes*walBytes, enoughWAL), "if the disk has room, and reload"),
		{
			s.Connections >= connections, Warn, fmt.Sprintf("sverka may open %d connections, and the server has %d for it", connections, s.Connections),
			"Lower database.pool_size, or raise max_connections.",
		},
		{
			s.OldestTransaction < time.Hour, Warn,
			fmt.Sprintf("a transaction has been open for %v, so old rows stay and claims slow down", s.OldestTransaction.Round(time.Minute)),
			"Find it in pg_stat_activity by its xact_start, and end it.",
		},
	}
}

// A rule is something that should hold, and what to say if it does not.
type rule struct {
	holds       bool
	result      Result
	detail, fix string
}

// applyRules adds a finding for each broken rule. If none is broken, it adds okDetail.
func (e *Examination) applyRules(part, okDetail string, rules []rule) {
	known := len(e.findings)
	for _, r := range rules {
		if !r.holds {
			e.Note(part, r.result, r.detail, r.fix)
		}
	}
	if len(e.findings) == known {
		e.Note(part, OK, okDetail, "")
	}
}
