package cli

import (
	"context"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/config"
	"sverka/internal/service"
	"sverka/internal/wait"
)

// app is what every command has: the streams, the flags that all share, and the settings.
type app struct {
	stdin, stdout *stream
	stderr        *console
	signalled     <-chan struct{} // closed by the first signal
	signals       chan os.Signal  // nil if the command is not the whole process
	hangups       wait.Signal
	reloads       atomic.Bool // see reloadOnHangup

	args, environ  []string
	givenPool      *pgxpool.Pool
	configFile     string
	simulate, json bool
	lang           language

	helpRefused error // why the help was not printed; cobra's help function cannot return an error

	started  bool // the arguments were accepted, and the command has begun its work
	settings config.Config
	log      *slog.Logger
	logLevel slog.LevelVar
	opened   atomic.Pointer[service.Service] // read by the signal handler too
}

// getenv is os.Getenv for the command's environment.
func (a *app) getenv(name string) string {
	value, _ := config.LookupEnv(a.environ, name)
	return value
}

// useSettings sets up logging, and hides the settings' secrets on standard error from now on.
func (a *app) useSettings(settings config.Config) {
	_ = a.logLevel.UnmarshalText([]byte(settings.Log.Level)) // It has been validated.
	opts := &slog.HandlerOptions{Level: &a.logLevel}
	var handler slog.Handler = slog.NewTextHandler(a.stderr, opts)
	if settings.Log.Format == "json" {
		handler = slog.NewJSONHandler(a.stderr, opts)
	}
	a.settings = settings
	a.log = slog.New(handler)
	a.stderr.hide(settings.Redactor().With(secretArguments(a.args)...))
}

// service returns the system that the settings describe. The first call makes it.
func (a *app) service() *service.Service {
	if a.opened.Load() == nil {
		a.opened.Store(service.New(service.Options{
			Settings: a.settings, Simulate: a.simulate, Version: version(), Log: a.log, Pool: a.givenPool,
			Note: func(text string) { a.note("%s", text) }, Lang: a.lang.Lang,
		}))
	}
	return a.opened.Load()
}

func (a *app) close() {
	if s := a.opened.Load(); s != nil {
		s.Close()
	}
}

// abort stops the embedded database and deletes temporary folders, without waiting for the command to end.
func (a *app) abort() {
	if s := a.opened.Load(); s != nil {
		s.Abort()
	}
}

// database returns the pool for a command that needs an existing database, such as `status` or `pause`.
func (a *app) database(ctx context.Context) (*pgxpool.Pool, error) {
	return a.service().Database(ctx, service.MustExist)
}
