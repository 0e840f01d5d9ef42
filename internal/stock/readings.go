package stock

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/code/cis"
	"sverka/internal/config"
	"sverka/internal/known"
	"sverka/internal/postgres"
)

// An ambiguous entry has a text with two readings. See known.Readings.
type ambiguous struct {
	entry
	asker known.Asker
}

// Settle decides which code each text with two readings stands for. Call it once, after the last Put or Remove.
//
// A reading that is on a list already stays as it is spelled there. A new text whose reading is not known
// is listed as it is, and not queued. The registry is asked about it, and a review then mends the list.
func (l *List) Settle(ctx context.Context, pool *pgxpool.Pool) error {
	const readSize = 10_000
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
			l.queuedAs[a.code] = l.settle(a, firstText[readings], records)
		}
	}
	l.ambiguous = nil
	return nil
}

// settle adds an entry to the list, and returns the code to queue for it, or "".
// It takes the first text that the list has given for the same readings.
func (l *List) settle(a ambiguous, text string, records known.Records) (toQueue string) {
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
	l.add(entry{code: code, place: a.place, line: a.line})
	if a.place == nowhere {
		l.add(entry{code: readings.Other(code), place: nowhere, line: otherReading})
	} else if !isSettled {
		a.asker.Account = cmp.Or(chosen.Account, a.asker.Account, config.DefaultAccount)
		l.unsettled[a.asker] = append(l.unsettled[a.asker], code)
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
// The caller must queue the reviews of both.
func Respell(ctx context.Context, tx *postgres.Tx, right map[string]string) error {
	if len(right) == 0 {
		return nil
	}
	var both []string
	for wrong, code := range right {
		both = append(both, wrong, code)
	}
	tx.Queue(lockStock)
	positions := known.Locate(tx, both)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	gain := map[string]int{}
	for wrong, code := range right {
		from, own := positions[wrong], positions[code]
		if !from.IsListed() {
			continue
		}
		tx.Queue(deleteListed, cis.Bucket(wrong), []string{wrong})
		if own.IsListed() && !own.Since.Before(from.Since) {
			gain[from.Place]--
			continue
		}
		if own.IsListed() {
			gain[own.Place]--
		}
		tx.Queue(putListed, pgx.StrictNamedArgs{
			"bucket": cis.Bucket(code), "codes": []string{code}, "places": []string{from.Place}, "since": from.Since,
		})
	}
	Change{List: new(List)}.savePlaces(tx, gain)
	return nil
}
