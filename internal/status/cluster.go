package status

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/sql"
)

var (
	readCluster  = sql.Query("read_cluster")
	reachCluster = sql.Query("reach_cluster")
)

// Worker is one of the cluster's servers.
type Worker struct {
	Address string `json:"address"`
	Shards  int    `json:"shards" doc:"Of each bucketed table"`
}

// A Cluster is all the workers of a Citus database.
type Cluster []Worker

func (c Cluster) String() string {
	var parts []string
	for _, w := range c {
		parts = append(parts, fmt.Sprintf("%d shards on %s", w.Shards, w.Address))
	}
	return strings.Join(parts, ", ")
}

// ReadCluster returns the cluster's workers, or none for a single server.
func ReadCluster(ctx context.Context, pool *pgxpool.Pool) (Cluster, error) {
	var workers []Worker
	err := postgres.SendOnAnySchema(ctx, pool, func(tx *postgres.Tx) {
		if tx.Citus() {
			postgres.Collect(tx, &workers, readCluster)
		}
	})
	return workers, err
}

// BrokenLinks has each node connect to each other, and returns the pairs that fail.
func BrokenLinks(ctx context.Context, pool *pgxpool.Pool) (links []string, err error) {
	var link string
	err = postgres.SendOnAnySchema(ctx, pool, func(tx *postgres.Tx) {
		tx.Each([]any{&link}, func() { links = append(links, link) }, reachCluster)
	})
	return links, err
}
