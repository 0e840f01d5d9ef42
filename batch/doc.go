// Package batch is the queue of marking codes in PostgreSQL.
//
// A program puts codes in with [Queue.Add]. A worker takes up to 1000 due codes
// with [Queue.Claim], asks the registry about them, and stores the answers with
// [Batch.Finish]. Package dispatcher has such workers, so a program needs only [NewQueue] and Add.
// The other names are exported for those workers, and may change in any release.
//
// A claim is a lease. The worker extends it with [Batch.Renew].
// If the worker dies, [Queue.Rescue] in any process puts the codes back in the queue.
//
// A finish writes only the codes that its lease still names, and ends the
// lease. So a worker that finishes late, or twice, writes nothing.
//
// The database must have sverka's schema. See Configure and Migrate in package sql.
package batch
