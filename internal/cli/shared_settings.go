package cli

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/control"
)

// sharedSettings are those that reschedule or delete the data of all processes.
func (a *app) sharedSettings() control.Settings {
	c := a.settings
	every := maps.Clone(c.Recheck.Every)
	maps.DeleteFunc(every, func(_ string, days int) bool { return days == 1 })
	return control.Settings{
		"recheck.every":      "{" + strings.TrimSuffix(strings.TrimPrefix(fmt.Sprint(map[string]int(every)), "map["), "]") + "}",
		"feed.retention":     c.Feed.Retention.String(),
		"feed.max_retention": c.Feed.MaxRetention.String(),
		"check.retention":    c.Check.Retention.String(),
	}
}

// compareWithDaemon says which of the shared settings a live daemon overrules.
func (a *app) compareWithDaemon(ctx context.Context, pool *pgxpool.Pool) error {
	state, err := control.Read(ctx, pool)
	if err != nil || !state.HasDaemon() {
		return err
	}
	differences, err := a.sharedSettings().Differences(ctx, pool)
	if len(differences) > 0 {
		a.note("These settings differ from those of the running `sverka serve`, whose values hold: %s.", strings.Join(differences, "; "))
	}
	return err
}
