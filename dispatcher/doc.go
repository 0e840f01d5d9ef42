// Package dispatcher runs the workers that check codes against the registry. Each worker claims a
// batch, asks about its codes and writes the answers. Around them, the package starts the daily
// runs, rescues the batches of dead processes, and decides what a failed request means.
//
// A program needs five things, as the example shows: a pool set up by sql.Configure, a schema made
// by sql.Migrate, codes added with batch.Queue.Add, an api.Client with a source of tokens, and a
// Dispatcher. Any number of programs and sverka processes may work on one database. Together they
// keep to the lowest of their limits on requests.
package dispatcher
