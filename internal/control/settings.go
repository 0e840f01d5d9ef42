package control

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	writeSettings = sql.Query("write_daemon_settings")
	readSettings  = sql.Query("read_daemon_settings")
)

// Settings are those, by key, that decide what happens to the data of all processes.
type Settings map[string]string

// Publish records them as the daemons' settings.
func (s Settings) Publish(ctx context.Context, pool *pgxpool.Pool) error {
	err := postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		for _, key := range slices.Sorted(maps.Keys(s)) {
			tx.Queue(writeSettings, key, s[key])
		}
	})
	if err != nil {
		return fmt.Errorf("record the settings: %w", err)
	}
	return nil
}

// Differences describes each of them that differs from what the last daemon to start has published.
func (s Settings) Differences(ctx context.Context, pool *pgxpool.Pool) (differences []string, err error) {
	var key, theirs string
	err = postgres.Send(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&key, &theirs}, func() {
			if ours, has := s[key]; has && ours != theirs {
				differences = append(differences, fmt.Sprintf("%s is %s here, and %s there", key, ours, theirs))
			}
		}, readSettings)
	})
	if err != nil {
		return nil, fmt.Errorf("read the daemon's settings: %w", err)
	}
	return differences, nil
}
