package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/postgres"
)

const readyTimeout = 2 * time.Second

// ready answers 200 once the start is complete, for as long as the database takes writes.
func (s *server) ready(w http.ResponseWriter, r *http.Request) {
	if !s.HasStarted() {
		writeProblem(w, huma.Error503ServiceUnavailable("sverka is still starting"))
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	if err := postgres.CheckWritable(ctx, s.Pool); err != nil {
		writeProblem(w, unavailable(err))
		return
	}
	fmt.Fprintln(w, "ok")
}
