package queue

import (
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/code/field"
	"sverka/internal/postgres"
	"sverka/internal/queue/bucket"
	"sverka/sql"
)

var (
	insertImported  = sql.Query("insert_imported")
	extendImported  = sql.Query("extend_imported")
	advanceImported = sql.Query("advance_imported")
	forgetImported  = sql.Query("forget_imported")
)

// Import makes the changes that an import needs to one bucket's codes and their current
// versions, and keeps the bucket's counters right. The caller writes the history and the events.
type Import struct {
	tx     *postgres.Tx
	bucket *bucket.Locked
	// added has an array per column, so that one statement inserts all the new codes.
	added struct {
		ids, numbers      []int32
		codes, accounts   []string
		hashes            []int64
		updatedAt         []time.Time
		cadences          []int16
		queued, forgotten []bool
	}
}

// NewImport returns an Import into a bucket that tx has locked.
func NewImport(tx *postgres.Tx, b *bucket.Locked) *Import { return &Import{tx: tx, bucket: b} }

// ImportedVersion is a code's latest version in the source.
type ImportedVersion struct {
	Number    int32
	Hash      int64
	Status    string
	UpdatedAt time.Time
}

// ImportedCode is a code that sverka does not have yet.
type ImportedCode struct {
	CIS, Account string
	// Current is the zero value if the source has no state of the code.
	Current ImportedVersion
	// Queued makes the code wait in the new lane.
	Queued    bool
	Forgotten bool
}

// Add stores a new code, and returns its id.
func (im *Import) Add(code ImportedCode) int32 {
	a := &im.added
	id := im.bucket.LastCodeID + int32(len(a.ids)) + 1
	a.ids = append(a.ids, id)
	a.codes = append(a.codes, code.CIS)
	a.accounts = append(a.accounts, code.Account)
	a.numbers = append(a.numbers, code.Current.Number)
	a.hashes = append(a.hashes, code.Current.Hash)
	a.updatedAt = append(a.updatedAt, code.Current.UpdatedAt)
	a.cadences = append(a.cadences, im.bucket.Cadence(code.Current.Status))
	a.queued = append(a.queued, code.Queued)
	a.forgotten = append(a.forgotten, code.Forgotten)

	stored := StoredCode{Account: code.Account, Forgotten: code.Forgotten, Processed: !code.Queued}
	*stored.counter(im.bucket)++
	return id
}

// Extend records that the source saw a code's current state again at a later time.
func (im *Import) Extend(id int32, updatedAt time.Time) {
	im.tx.Queue(extendImported, im.bucket.ID, id, updatedAt)
}

// Advance makes a later version the code's current one.
func (im *Import) Advance(id int32, v ImportedVersion) {
	im.tx.Queue(advanceImported, pgx.StrictNamedArgs{
		"bucket": im.bucket.ID, "code_id": id, "lifecycle_num": v.Number, "hash": v.Hash, "tracked_fields": len(field.Tracked),
		"updated_at": v.UpdatedAt, "cadence": im.bucket.Cadence(v.Status),
	})
	im.bucket.LeaveBatch(id) // That batch would compare its answer with the old version.
}

// Enqueue puts a processed code in the new lane. It does nothing to any other code, or to a forgotten one.
func (im *Import) Enqueue(code *StoredCode) {
	if code.Processed && !code.Forgotten {
		im.tx.Queue(enqueueProcessed, im.bucket.ID, code.ID, im.tx.Now)
		im.bucket.LeaveBatch(code.ID)
		im.bucket.Change(code.Account).Processed--
		im.bucket.Change(code.Account).Waiting++
		code.Processed = false
	}
}

// Forget takes a code off the schedule. It makes no event, because the code's import made none.
func (im *Import) Forget(code *StoredCode) {
	if !code.Forgotten {
		im.tx.Queue(forgetImported, im.bucket.ID, code.ID)
		im.bucket.LeaveBatch(code.ID)
		*code.counter(im.bucket)--
		im.bucket.Change(code.Account).Forgotten++
		code.Forgotten = true
	}
}

// Move gives a code to another account.
func (im *Import) Move(code *StoredCode, account string) {
	code.move(im.tx, im.bucket, AddOptions{Account: account, At: im.tx.Now})
}

// Write queues the insert of the added codes. Call it once, before the bucket's Save.
func (im *Import) Write() {
	a := &im.added
	if len(a.ids) == 0 {
		return
	}
	im.tx.Queue(insertCodes, pgx.StrictNamedArgs{
		"bucket": im.bucket.ID, "last_id": im.bucket.LastCodeID, "codes": a.codes, "ref": "",
	})
	im.tx.Queue(insertImported, pgx.StrictNamedArgs{
		"bucket": im.bucket.ID, "now": im.tx.Now, "tracked_fields": len(field.Tracked),
		"code_ids": a.ids, "codes": a.codes, "accounts": a.accounts, "lifecycle_nums": a.numbers, "hashes": a.hashes,
		"updated_at": a.updatedAt, "cadences": a.cadences, "queued": a.queued, "forgotten": a.forgotten,
	})
	im.bucket.LastCodeID += int32(len(a.ids))
}
