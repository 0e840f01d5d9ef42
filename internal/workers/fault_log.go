package workers

import (
	"context"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/postgres"
)

// faultLog logs and counts the database errors after which the work is tried again.
type faultLog struct {
	log   *slog.Logger
	count prometheus.Counter
}

// note records err, unless it is nil. It leaves out an error that only comes from ctx having ended,
// and a newer schema, on which the heartbeat ends the work.
func (f faultLog) note(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil || postgres.IsNewerSchema(err) {
		return
	}
	f.count.Inc()
	f.log.Warn("database fault; trying again", "error", err)
}
