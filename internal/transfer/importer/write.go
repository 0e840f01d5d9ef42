package importer

import (
	"cmp"
	"context"
	"time"

	"sverka/api"
	"sverka/internal/feed"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	insertCodes    = sql.Query("insert_codes")
	importCurrent  = sql.Query("import_current")
	importPast     = sql.Query("import_past")
	importStates   = sql.Query("import_states")
	closeCurrent   = sql.Query("close_current")
	advanceCurrent = sql.Query("advance_current")
	extendCurrent  = sql.Query("extend_current")
	queueCurrent   = sql.Query("queue_current")
	forgetCurrent  = sql.Query("forget_current")
)

// write is one transaction.
func (j *job) write(ctx context.Context, tx *postgres.Tx, c *chunk, ids []int16) error {
	writers := make([]writer, len(ids))
	for i, id := range ids {
		writers[i] = writer{tx: tx, Locked: bucket.Lock(tx, id), shelf: readShelf(tx, id, c[id])}
	}
	err := tx.Flush(ctx)
	for i := range writers {
		w := &writers[i]
		if err = cmp.Or(err, w.shelf.err); err != nil {
			return err
		}
		for _, code := range c[w.ID] {
			if known := w.shelf.codes[code.cis]; known != nil {
				w.catchUp(code, known)
			} else {
				w.add(code)
			}
		}
		w.save()

		j.mu.Lock()
		j.Imported += w.imported
		for _, r := range w.lost {
			j.reject(Rejection{r.id, r.cis, "sverka had checked the code before this import, and older versions cannot go before its own"})
		}
		j.mu.Unlock()
	}
	return nil
}

// writer gathers one bucket's rows into an array per column.
type writer struct {
	*bucket.Locked
	tx    *postgres.Tx
	shelf *shelf

	current, past     versionRows
	cadences          []int16
	queued, forgotten []bool
	states            struct {
		ids, numbers    []int32
		times           []time.Time
		statuses, infos []string
	}
	imported int
	lost     []*row
}

type versionRows struct {
	ids, numbers []int32
	codes        []string
	hashes       []int64
	times        []time.Time
}

func (r *versionRows) add(id int32, cis string, number int32, hash int64, updated time.Time) {
	r.ids, r.codes, r.numbers = append(r.ids, id), append(r.codes, cis), append(r.numbers, number)
	r.hashes, r.times = append(r.hashes, hash), append(r.times, updated)
}

// currentHash is a true one only where the status says all that there is.
func (v version) currentHash() int64 {
	if v.Status == api.StatusNotFound {
		return v.best.hash
	}
	return history.Unconfirmed
}

func (w *writer) add(c *code) {
	id := w.LastCodeID + int32(len(w.current.ids)) + 1
	if n := len(c.versions); n == 0 {
		w.current.add(id, c.cis, 0, 0, unknownTime)
		w.cadences = append(w.cadences, 1)
		w.imported += min(1, len(c.rows))
	} else {
		last := c.versions[n-1]
		w.current.add(id, c.cis, int32(n), last.currentHash(), last.updated)
		w.cadences = append(w.cadences, w.Cadence(string(last.Status)))
		w.append(id, c.cis, 0, c.versions)
		w.Reindex(id, 0)
	}
	w.queued, w.forgotten = append(w.queued, c.queued), append(w.forgotten, c.forgotten)
	switch {
	case c.forgotten:
		w.Change.Forgotten++
	case c.queued:
		w.Change.Waiting++
	default:
		w.Change.Processed++
	}
}

// append writes the states of versions that follow a number, and all but the last as past ones.
func (w *writer) append(id int32, cis string, after int32, versions []version) {
	s := &w.states
	for i, v := range versions {
		number := after + int32(i) + 1
		s.ids, s.numbers, s.times = append(s.ids, id), append(s.numbers, number), append(s.times, v.firstSeen)
		s.statuses, s.infos = append(s.statuses, string(v.Status)), append(s.infos, v.best.info)
		if i < len(versions)-1 {
			w.past.add(id, cis, number, v.best.hash, v.updated)
		}
	}
	w.imported += len(versions)
}

// catchUp adds what the source has learnt since the stored versions.
func (w *writer) catchUp(c *code, known *stored) {
	for _, v := range known.lost(c.versions) {
		w.lost = append(w.lost, v.rows...)
	}
	had := int32(len(known.versions))
	same, newer := known.missing(c.versions)
	// Only sverka's own check may make an answer of its own look younger.
	if same != nil && known.versions[had-1].Imported() && same.updated.After(known.versions[had-1].updated) {
		w.tx.Queue(extendCurrent, w.ID, known.id, same.updated)
	}
	if len(newer) > 0 {
		last := newer[len(newer)-1]
		w.tx.Queue(closeCurrent, w.ID, known.id)
		w.tx.Queue(advanceCurrent, w.ID, known.id, had+int32(len(newer)), last.currentHash(), last.updated, w.Cadence(string(last.Status)))
		w.append(known.id, c.cis, had, newer)
		if known.answered() { // This is news, which no later check would find.
			for i := range newer {
				w.AddEvent(feed.Changed, c.cis, known.id, had+int32(i)+1)
			}
		} else {
			w.Reindex(known.id, had)
		}
	}
	// The source decides this only for a code whose states all came from it.
	if c.forgotten && !known.forgotten && had > 0 && !known.answered() {
		w.forget(known)
	}
	if c.queued && known.resting && !known.forgotten && (len(newer) > 0 || !known.answered()) {
		w.tx.Queue(queueCurrent, w.ID, known.id, w.tx.Now)
		w.Change.Processed--
		w.Change.Waiting++
	}
}

// forget takes an imported code off the schedule. It makes no event, as its import made none.
func (w *writer) forget(known *stored) {
	w.tx.Queue(forgetCurrent, w.ID, known.id)
	known.forgotten = true
	w.Change.Forgotten++
	switch {
	case known.resting:
		w.Change.Processed--
	case known.failed:
		w.Change.Errors--
	default:
		w.Change.Waiting--
	}
}

func (w *writer) save() {
	if c := w.current; len(c.ids) > 0 {
		w.tx.Queue(insertCodes, w.ID, w.LastCodeID, c.codes, "")
		w.tx.Queue(importCurrent, w.ID, w.tx.Now, c.ids, c.codes, c.numbers, c.hashes, c.times, w.cadences, w.queued, w.forgotten)
		w.LastCodeID += int32(len(c.ids))
	}
	if p := w.past; len(p.ids) > 0 {
		w.tx.Queue(importPast, w.ID, p.ids, p.codes, p.numbers, p.hashes, p.times)
	}
	if s := w.states; len(s.ids) > 0 {
		w.tx.Queue(importStates, w.ID, s.ids, s.numbers, s.times, s.statuses, s.infos)
	}
	w.Save()
}
