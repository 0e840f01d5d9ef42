package stock

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/known"
	"sverka/internal/postgres"
)

// An ambiguous entry has a text with two readings. See known.Readings.
type ambiguous struct {
	entry
	ref string
}

// settle decides which code each text with two readings stands for.
//
// A reading that is on a list already stays as it is spelled there. A new text whose reading is not known
// is listed as it is, and not queued. The registry is asked about it, and a review then mends the list.
func (l *List) settle(ctx context.Context, pool *pgxpool.Pool) error {
	l.queuedAs = map[string]string{}
	l.unsettled = map[known.Asker][]string{}
	firstText := map[known.Readings]string{}
	for part := range slices.Chunk(l.ambiguous, readSize) {
		texts := make([]string, len(part))
		for i, a := range part {
			texts[i] = a.code
		}
		records, err := known.Read(ctx, pool, known.Query{Codes: texts, Typed: true, Places: true})
		if err != nil {
			return err
		}
		for _, a := range part {
			readings, _ := known.ReadingsOf(a.code)
			firstText[readings] = cmp.Or(firstText[readings], a.code)
			l.queuedAs[a.code] = l.settleEntry(a, firstText[readings], records)
		}
	}
	l.ambiguous = nil
	return nil
}

// settleEntry adds an entry to the list, and returns the code to queue for it, or "".
// It takes the first text that the list has given for the same readings.
func (l *List) settleEntry(a ambiguous, text string, records known.Records) (toQueue string) {
	readings, _ := known.ReadingsOf(text)
	chosen, isSettled := records.Choose(text, time.Time{})
	if isSettled {
		toQueue = chosen.CIS
	}
	code := chosen.CIS
	if other := readings.Other(code); !chosen.Position.IsListed() && records.Of(other).Position.IsListed() {
		code = other
	}
	l.queuedAs[code] = toQueue
	l.entries.add(entry{code: code, place: a.place, line: a.line})
	if a.place == nowhere {
		l.entries.add(entry{code: readings.Other(code), place: nowhere, line: otherReading})
	} else if !isSettled {
		asker := known.Asker{Account: l.placeOf(a.entry).Account, Ref: a.ref, Listed: true}
		l.unsettled[asker] = append(l.unsettled[asker], code)
	}
	return toQueue
}

// CodeToQueue returns the code that sverka must track for a text of the settled list, or "" if that is not known yet.
func (l *List) CodeToQueue(text string) string {
	if code, hasTwo := l.queuedAs[text]; hasTwo {
		return code
	}
	return text
}

// countUnsettled returns the number of texts that wait for the registry to tell their readings.
func (l *List) countUnsettled() (n int) {
	for _, texts := range l.unsettled {
		n += len(slices.Compact(slices.Sorted(slices.Values(texts))))
	}
	return n
}

// Respell replaces listed codes with their right readings. If both are listed, the one that came later decides the place.
func Respell(ctx context.Context, tx *postgres.Tx, right map[string]string) error {
	if len(right) == 0 {
		return nil
	}
	var both []string
	for wrong, code := range right {
		both = append(both, wrong, code)
	}
	Lock(tx)
	positions := known.Locate(tx, both)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	lists := listsByBucket{}
	for wrong, code := range right {
		from, own := positions[wrong], positions[code]
		if !from.IsListed() {
			continue
		}
		lists.of(wrong).remove(wrong)
		if own.IsListed() && !own.Since.Before(from.Since) {
			addToPlace(tx, from.PlaceID, -1, nil)
			continue
		}
		if own.IsListed() {
			addToPlace(tx, own.PlaceID, -1, nil)
		}
		lists.of(code).put(code, from)
	}
	lists.write(tx)
	return nil
}
