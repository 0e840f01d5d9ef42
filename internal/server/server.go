// Package server is sverka's HTTP API. Its OpenAPI description is made from the types here.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"

	"sverka/internal/check"
	"sverka/internal/check/receipt"
	"sverka/internal/config"
	"sverka/internal/lookup"
	"sverka/internal/postgres"
	"sverka/internal/roster"
	"sverka/internal/server/apikey"
	"sverka/internal/status"
	"sverka/internal/usecase"
	"sverka/internal/web"
)

// statementTimeout keeps requests from piling up while the database does not answer.
const statementTimeout = time.Minute

// Options are what the routes work with. All are required but Simulated and Sample.
type Options struct {
	Pool     *pgxpool.Pool
	Hub      *postgres.Hub
	Checks   *check.Checker
	Status   status.Options
	Accounts roster.Roster
	// TaxNumbers returns the tax numbers of all accounts.
	TaxNumbers func() ([]string, error)
	// TaxNumbersOf returns those of the named accounts.
	TaxNumbersOf func(accounts []string) ([]string, error)
	Judge        lookup.Judge
	// MaxBacklog is the number of waiting codes above which codes that are not urgent are refused.
	MaxBacklog int
	// MaxWaiting is the number of requests that may wait at once for a check or for changes.
	MaxWaiting int
	// PrivateMetrics makes /metrics need a key that is not limited to accounts.
	PrivateMetrics bool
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
	cases   *usecase.Cases
	api     huma.API
	metrics metrics
	serving context.Context // ends when the server begins to stop
	waiting atomic.Int32    // the number of requests that wait for a check or for changes

	keys             *apikey.Finder
	latest           *lookup.Reader
	desk             *receipt.Desk
	uploads, reports *limiter
}

// New returns the handler of every route. When ctx ends, requests that wait are answered at once.
func New(ctx context.Context, opts Options) http.Handler {
	s := &server{
		Options: opts,
		serving: ctx,
		keys:    apikey.NewFinder(opts.Pool),
		latest:  lookup.NewReader(opts.Pool, opts.Judge),
		desk:    receipt.NewDesk(opts.Pool, opts.Checks),
		uploads: newLimiter("uploads", maxUploads),
		reports: newLimiter("reports", maxReports),
	}
	s.metrics = newMetrics(s)
	s.cases = &usecase.Cases{
		Open:          func(context.Context, bool) (roster.Roster, error) { return opts.Accounts, nil },
		Review:        s.review,
		TaxNumbers:    opts.TaxNumbers,
		TaxNumbersOf:  opts.TaxNumbersOf,
		Judge:         opts.Judge,
		StatusOptions: opts.Status,
	}

	guarded := http.NewServeMux()
	s.addAPI(guarded)
	web.Register(guarded, web.Options{
		Sample: opts.Sample, Accounts: !config.OnlyDefault(opts.Accounts.Configured), Timezone: opts.Status.Timezone,
	})

	open := http.NewServeMux()
	open.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	open.HandleFunc("GET /readyz", s.ready)
	open.Handle("GET /metrics", s.metricsHandler())
	open.Handle("/", s.metrics.measure(guarded, s.authenticate(withProblems(guarded))))
	if !opts.Simulated {
		return open
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Sverka-Simulated", "every answer is made up")
		open.ServeHTTP(w, r)
	})
}

// addAPI adds the routes under /v1, and their description at /openapi.json.
func (s *server) addAPI(mux *http.ServeMux) {
	config := huma.DefaultConfig("sverka", s.Version)
	config.Info.Description = "Marking codes, kept in step with the Chestny Znak registry. Errors are RFC 9457 problems."
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	config.DocsPath = ""
	config.SchemasPath = ""
	config.CreateHooks = nil
	config.RejectUnknownQueryParameters = true // A mistyped owner= must not give verdicts that ignore it.
	config.Transformers = append(config.Transformers, withoutTails)
	s.api = humago.New(mux, config)
	s.codeRoutes()
	s.checkRoutes()
	s.scanRoutes()
	s.motionRoutes()
	s.changeRoutes()
	s.operatorRoutes()
	s.reportRoutes()
	s.accountRoutes()
	s.stockRoutes()
	s.discrepancyRoutes()
	s.journalRoutes()
	correctSchemas(config.Components.Schemas)
}
