package batch_test

import (
	"fmt"
	"strings"
	"testing"

	"sverka/api"
	"sverka/batch"
	"sverka/internal/code/packed"
	"sverka/internal/testkit/pgtest"
)

// BenchmarkFinish stores the answers of one full batch.
func BenchmarkFinish(b *testing.B) {
	codes := inBucket(7, api.MaxCodes)
	for name, status := range map[string]func(round int) string{
		"first check": func(int) string { return "A" },
		"unchanged":   func(int) string { return "A" },
		"changed":     func(round int) string { return fmt.Sprint("S", round) },
	} {
		b.Run(name, func(b *testing.B) {
			pool := pgtest.New(b)
			q := batch.NewQueue(pool, batch.Options{})
			for round := 0; b.Loop(); round++ {
				b.StopTimer()
				if name == "first check" {
					pgtest.Exec(b, pool, "TRUNCATE sverka.codes, sverka.versions, sverka.states")
				}
				_, err := q.Add(b.Context(), codes, batch.AddOptions{})
				pgtest.Must(b, err)
				want := everything()
				want.Lanes = append(want.Lanes, batch.New)
				claimed, err := q.Claim(b.Context(), want)
				pgtest.Must(b, err)
				answer := state(status(round))
				answer.Info = &packed.Info{Whole: fmt.Appendf(nil, `{"status": %q, "productName": %q}`, answer.Status, strings.Repeat("name ", 150))}
				answers := all(claimed, answer)
				b.StartTimer()

				result, err := claimed.Finish(b.Context(), answers)
				pgtest.Must(b, err)
				pgtest.Equal(b, "checked", result.Checked(), len(codes))
			}
		})
	}
}
