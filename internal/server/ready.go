package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"sverka/internal/postgres"
)

const readyTimeout = 2 * time.Second

// ready answers 200 while the database takes writes.
func (s *server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	if err := postgres.CheckWritable(ctx, s.Pool); err != nil {
		writeProblem(w, unavailable(err))
		return
	}
	fmt.Fprintln(w, "ok")
}
