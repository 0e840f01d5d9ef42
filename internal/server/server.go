// Package server is sverka's HTTP API. Its OpenAPI description is made from the types here.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/config"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/server/apikey"
	"sverka/internal/status"
	"sverka/internal/web"
)

const (
	// statementTimeout keeps requests from piling up while the database does not answer.
	statementTimeout = time.Minute
	// maxWait is the longest that a request waits, whatever it asks for. Proxies seldom allow more.
	maxWait = time.Minute
)

// Options are what the routes work with. All are required but Simulated and Sample.
type Options struct {
	Pool     *pgxpool.Pool
	Hub      *postgres.Hub
	Checks   *check.Checker
	Status   status.Options
	Accounts roster.Roster
	// TaxNumbers returns those of all accounts.
	TaxNumbers func() ([]string, error)
	Policy     rules.Policy
	// MaxBacklog is the number of waiting codes above which codes that are not urgent are refused.
	MaxBacklog int
	// MaxWaiting is the number of requests that may wait at once for a check or for changes.
	MaxWaiting int
	// Simulated makes every reply, report and page say that the data is made up.
	Simulated bool
	// Sample is a delivery document that the web page offers to try.
	Sample []byte

	// HasStarted reports whether the start of the process is complete.
	HasStarted func() bool

	Version string
	Metrics *prometheus.Registry
	Log     *slog.Logger
}

type server struct {
	Options
	api     huma.API
	metrics metrics
	serving context.Context
	waiting atomic.Int32

	keys             *apikey.Finder
	latest           *history.LatestReader
	uploads, reports *limiter
}

// New returns the handler of every route. When ctx ends, requests that wait are answered at once.
func New(ctx context.Context, opts Options) http.Handler {
	s := &server{Options: opts, serving: ctx, uploads: newLimiter("uploads", maxUploads), reports: newLimiter("reports", maxReports)}
	s.metrics, s.keys, s.latest = newMetrics(s), apikey.NewFinder(opts.Pool), history.NewLatestReader(opts.Pool, opts.Policy)

	severalAccounts := !config.OnlyDefault(opts.Accounts.Configured)
	config := huma.DefaultConfig("sverka", opts.Version)
	config.Info.Description = "Marking codes, kept in step with the Chestny Znak registry. Errors are RFC 9457 problems."
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.RejectUnknownQueryParameters = true // A mistyped owner= must not give verdicts that ignore it.
	guarded := http.NewServeMux()
	config.Transformers = append(config.Transformers, withoutTails)
	s.api = humago.New(guarded, config)
	s.codeRoutes()
	s.checkRoutes()
	s.scanRoutes()
	s.changeRoutes()
	s.operatorRoutes()
	s.reportRoutes()
	s.accountRoutes()
	s.stockRoutes()
	s.discrepancyRoutes()
	correctSchemas(config.Components.Schemas)
	web.Register(guarded, web.Options{Sample: opts.Sample, Accounts: severalAccounts})

	open := http.NewServeMux()
	open.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	open.HandleFunc("GET /readyz", s.ready)
	open.Handle("GET /metrics", promhttp.HandlerFor(opts.Metrics, promhttp.HandlerOpts{}))
	open.Handle("/", s.metrics.measure(guarded, s.authenticate(withProblems(guarded))))
	if !opts.Simulated {
		return open
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Sverka-Simulated", "every answer is made up")
		open.ServeHTTP(w, r)
	})
}

// reply is a response's body, as huma wants it.
type reply[T any] struct{ Body T }

// route adds an operation that keys of the given scope may call.
func route[In, Out any](s *server, scope apikey.Scope, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	op.Security = []map[string][]string{{"key": {string(scope)}}}
	op.Middlewares = huma.Middlewares{requireScope(scope)}
	// An Upload reads its body itself, so huma must describe it and yet not touch it.
	upload := op.RequestBody
	op.RequestBody = nil
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(ctx, err)
		}
		return out, nil
	})
	if upload != nil {
		path := s.api.OpenAPI().Paths[op.Path]
		operation := map[string]**huma.Operation{http.MethodPost: &path.Post, http.MethodPut: &path.Put}[op.Method]
		described := **operation
		described.RequestBody = upload
		*operation = &described
	}
}

// duration is written as 25s or 15m. A bare number is seconds.
type duration string

func (d duration) parse(name string, fallback time.Duration) (time.Duration, error) {
	if d == "" {
		return fallback, nil
	}
	if _, err := strconv.Atoi(string(d)); err == nil {
		d += "s"
	}
	length, err := time.ParseDuration(string(d))
	if err != nil || length < 0 {
		return 0, huma.Error422UnprocessableEntity(name + " must be a duration such as 0s, 25s or 15m")
	}
	return length, nil
}

// WaitParam is the part of a request that says how long it may wait.
type WaitParam struct {
	Wait duration `query:"wait" example:"25s" doc:"How long to wait for the answer; a minute at most"`
}

// wait calls do with a context that ends when the request's wait is over, or when the server stops.
// It returns a 429 if too many requests are waiting already.
func (s *server) wait(ctx context.Context, p WaitParam, do func(waiting context.Context) error) error {
	limit, err := p.Wait.parse("wait", 0)
	if err != nil {
		return err
	}
	if limit > 0 {
		defer s.waiting.Add(-1)
		if int(s.waiting.Add(1)) > s.MaxWaiting {
			return retryAfter(time.Second, huma.Error429TooManyRequests(fmt.Sprintf(
				"%d requests are waiting already (http.max_waiting): try again, or leave out wait", s.MaxWaiting)))
		}
	}
	waiting, cancel := context.WithTimeout(ctx, min(limit, maxWait))
	defer cancel()
	defer context.AfterFunc(s.serving, cancel)()
	return do(waiting)
}
