package postgres

import (
	"context"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Password replaces the password in a pool's URL, for the connections that are made from then on.
type Password struct{ current atomic.Pointer[string] }

func (p *Password) set(_ context.Context, conn *pgx.ConnConfig) error {
	if current := p.current.Load(); current != nil {
		conn.Password = *current
	}
	return nil
}

// Prepare tries the password in a URL, and returns the function that takes it up. That function is
// nil unless the URL has a new password for the pool's own server, database and user.
func (p *Password) Prepare(ctx context.Context, pool *pgxpool.Pool, url string) (apply func(), err error) {
	next, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	was := pool.Config().ConnConfig
	is := next.ConnConfig
	if is.Host != was.Host || is.Port != was.Port || is.Database != was.Database || is.User != was.User {
		return nil, nil
	}
	if is.Password == was.Password && p.current.Load() == nil {
		return nil, nil
	}
	trial, err := Connect(ctx, url, 1)
	if err != nil {
		return nil, err
	}
	trial.Close()
	return func() { p.current.Store(&is.Password) }, nil
}
