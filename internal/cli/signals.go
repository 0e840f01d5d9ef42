package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"sverka/internal/wait"
)

// catchSignals ends the context on a first signal, and the process on a second. See also reloadOnHangup.
func (a *app) catchSignals() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	a.signals = make(chan os.Signal, 4)
	a.hangups = wait.NewSignal()
	signal.Notify(a.signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(a.signals, syscall.SIGHUP)
	}
	// By default SIGPIPE kills the process, which would leave the embedded database running.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		a.awaitStop()
		cancel(errInterrupted)
		a.awaitStop()
		a.abort()
		os.Exit(exitFailed)
	}()
	return ctx, func() { cancel(nil) }
}

// awaitStop returns at the next signal that stops the command.
func (a *app) awaitStop() {
	for <-a.signals == syscall.SIGHUP && a.reloads.Load() {
		a.hangups.Raise()
	}
}

// reloadOnHangup makes SIGHUP raise a.hangups, and no longer stop the command. That holds under nohup too.
func (a *app) reloadOnHangup() {
	if a.signals == nil {
		return
	}
	a.reloads.Store(true)
	signal.Notify(a.signals, syscall.SIGHUP)
}
