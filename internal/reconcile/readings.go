package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/known"
	"sverka/internal/postgres"
	"sverka/internal/queue"
	"sverka/internal/queue/review"
	"sverka/internal/stock"
)

// settleReadings makes the places' lists name each code as the registry knows it. A text with two
// readings stands there as it was given until that is known.
func (r *round) settleReadings(ctx context.Context, records known.Records) error {
	right := map[string]string{}
	for _, c := range r.codes {
		if _, hasTwo := known.ReadingsOf(c.CIS); !hasTwo || !c.Position.IsListed() {
			continue
		}
		chosen, isSettled := records.Choose(c.CIS, time.Time{})
		c.isUnsettled = !isSettled
		if !isSettled {
			if c.Stored { // Whoever listed a text that is not stored has asked already.
				known.Asker{Account: c.account(), Listed: true}.Ask(r.tx, []string{c.CIS})
			}
			continue
		}
		if !chosen.Stored {
			r.toQueue[chosen.CIS] = queue.AddOptions{Account: c.account(), Ref: records.AskerOf(c.CIS).Ref}
		}
		if chosen.CIS != c.CIS {
			right[c.CIS] = chosen.CIS
			r.next = append(r.next, c.CIS, chosen.CIS)
			r.misread = append(r.misread, c.CIS)
			delete(r.byCode, c.CIS) // The next round finds it in no place.
		}
	}
	r.codes = slices.DeleteFunc(r.codes, func(c *code) bool { return right[c.CIS] != "" })
	return stock.Respell(ctx, r.tx, right)
}

// DeleteOldQuestions deletes the registry's old answers about texts with two readings.
// If it knew neither reading of a text in stock, the review of that text asks again.
func DeleteOldQuestions(ctx context.Context, pool *pgxpool.Pool) error {
	err := postgres.Transact(ctx, pool, func(tx *postgres.Tx) error {
		var texts []string
		known.DeleteOldQuestions(tx, func(r known.Readings) { texts = append(texts, r.Shorter, r.Longer) })
		err := tx.Flush(ctx)
		review.Add(tx, 0, texts)
		return err
	})
	if err != nil {
		return fmt.Errorf("delete old questions about readings: %w", err)
	}
	return nil
}
