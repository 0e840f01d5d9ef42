package importer

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-faster/jx"

	"sverka/api"
	"sverka/internal/code/packed"
	"sverka/internal/config"
	"sverka/internal/feed"
	"sverka/internal/history"
	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/bucket"
	"sverka/internal/roster"
)

// write imports a chunk's codes in the buckets ids, within one transaction.
func (j *job) write(ctx context.Context, tx *postgres.Tx, c *chunk, ids []int16, hasDefault bool) error {
	var newHistory history.Writer
	writers := make([]writer, len(ids))
	for i, id := range ids {
		b := bucket.Lock(tx, id)
		writers[i] = writer{bucket: b, queue: queue.NewImport(tx, b), history: &newHistory, stored: readStoredCodes(tx, id, c[id])}
	}
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	for i := range writers {
		w := &writers[i]
		if err := w.locateMoving(ctx, tx, c[w.bucket.ID]); err != nil {
			return err
		}
		if w.stored.err != nil {
			return w.stored.err
		}
		for _, code := range c[w.bucket.ID] {
			if known := w.stored.codes[code.cis]; known != nil {
				w.catchUp(code, known)
			} else if code.account != "" || hasDefault {
				w.add(code)
			} else {
				return fmt.Errorf("%s: %w", code.cis, roster.ErrNeedsAccount)
			}
		}
		w.queue.Write()
		w.bucket.Save()

		j.mu.Lock()
		j.Imported += w.imported
		j.Moved += w.moved
		for _, r := range w.tooOld {
			j.reject(Rejection{r.id, r.cis, "sverka had checked the code before this import, and older versions cannot go before its own"})
		}
		j.mu.Unlock()
	}
	return newHistory.Write(ctx, tx)
}

// writer decides what the import changes in one bucket.
type writer struct {
	bucket   *bucket.Locked
	queue    *queue.Import
	history  *history.Writer // of the whole transaction
	splitter packed.Splitter
	stored   *storedCodes
	// positions are those of the codes that the source gives to another account.
	positions map[string]*known.Position

	imported int    // source rows that made a version or a code
	moved    int    // codes
	tooOld   []*row // source rows that are too old to be stored
}

// locateMoving finds which of the codes that would move are in a place. Those keep that place's account.
func (w *writer) locateMoving(ctx context.Context, tx *postgres.Tx, codes []*code) error {
	var moving []string
	for _, c := range codes {
		if s := w.stored.codes[c.cis]; s != nil && c.account != "" && c.account != s.Account {
			moving = append(moving, c.cis)
		}
	}
	if len(moving) == 0 {
		return nil
	}
	w.positions = known.Locate(tx, moving)
	return tx.Flush(ctx)
}

// asCurrent returns v as a code's current version with the given number.
func (v version) asCurrent(number int) queue.ImportedVersion {
	current := queue.ImportedVersion{Number: int32(number), Hash: history.Unconfirmed, Status: v.Status(), UpdatedAt: v.updated}
	if v.Status() == api.StatusNotFound { // Such a state has no other fields, so its hash is that of a real answer.
		current.Hash = v.best.hash
	}
	return current
}

// add stores a code that sverka does not have.
func (w *writer) add(c *code) {
	added := queue.ImportedCode{CIS: c.cis, Account: cmp.Or(c.account, config.DefaultAccount), Queued: c.queued, Forgotten: c.forgotten}
	n := len(c.versions)
	if n == 0 {
		w.queue.Add(added)
		w.imported += min(1, len(c.rows))
		return
	}
	added.Current = c.versions[n-1].asCurrent(n)
	id := w.queue.Add(added)
	w.addHistory(id, c.cis, 0, c.versions)
	w.bucket.Reindex(id, 0)
}

// addHistory stores the states of the versions that follow the number after. All but the last become past versions.
func (w *writer) addHistory(id int32, cis string, after int32, versions []version) {
	for i, v := range versions {
		key := history.VersionKey{Bucket: w.bucket.ID, CodeID: id, Number: after + int32(i) + 1, CIS: cis}
		info, _ := w.splitter.Pack(cis, v.best.state, *jx.DecodeStr(v.best.info)) // The state was parsed from it, so it is valid.
		w.history.AddState(key, v.firstSeen, v.Status(), info)
		if i < len(versions)-1 {
			w.history.AddPastVersion(key, v.best.hash, v.updated)
		}
	}
	w.imported += len(versions)
}

// catchUp adds to a stored code what the source has recorded since the stored versions.
func (w *writer) catchUp(c *code, known *stored) {
	w.bucket.Review(c.cis)
	if c.account != "" && c.account != known.Account && w.positions[c.cis] == nil {
		w.queue.Move(&known.StoredCode, c.account)
		w.moved++
	}
	for _, v := range known.tooOld(c.versions) {
		w.tooOld = append(w.tooOld, v.rows...)
	}
	same, newer := known.missing(c.versions)
	if same != nil {
		// The source may extend an imported version, but never one that sverka got from the registry.
		current := &known.versions[len(known.versions)-1]
		if current.Imported() && same.updated.After(current.updated) {
			current.updated = same.updated
			w.queue.Extend(known.ID, same.updated)
		}
	}
	if len(newer) > 0 {
		w.advance(c.cis, known, newer)
	}
	// The source may forget only a code whose states all came from it.
	if c.forgotten && len(known.versions) > 0 && !known.answered() {
		w.queue.Forget(&known.StoredCode)
	}
	if c.queued && (len(newer) > 0 || !known.answered()) {
		w.queue.Enqueue(&known.StoredCode)
	}
}

// advance appends newer versions to a stored code's history.
func (w *writer) advance(cis string, known *stored, newer []version) {
	last := int32(len(known.versions))
	if last > 0 {
		key := history.VersionKey{Bucket: w.bucket.ID, CodeID: known.ID, Number: last, CIS: cis}
		w.history.AddPastVersion(key, known.hash, known.versions[last-1].updated)
	}
	w.queue.Advance(known.ID, newer[len(newer)-1].asCurrent(len(known.versions)+len(newer)))
	w.addHistory(known.ID, cis, last, newer)
	if !known.answered() {
		w.bucket.Reindex(known.ID, last)
		return
	}
	// Consumers already know the code, and no later check would find these changes.
	for i := range newer {
		w.bucket.AddEvent(feed.NewEvent{Kind: feed.Changed, CIS: cis, CodeID: known.ID, LifecycleNum: last + int32(i) + 1})
	}
}
