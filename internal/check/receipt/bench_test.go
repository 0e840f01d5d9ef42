package receipt

import (
	"fmt"
	"testing"
	"time"

	"sverka/internal/check"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

// BenchmarkScan shows that a scan costs the same however long the document is.
func BenchmarkScan(b *testing.B) {
	for _, size := range []int{2_000, 200_000} {
		b.Run(fmt.Sprint(size, " codes"), func(b *testing.B) {
			f, codes := newFixture(b), apitest.Codes(0, size)
			f.answer(codes, nil)
			c, err := f.checks.Submit(b.Context(), check.Request{MaxAge: time.Hour}, files.List(codes, files.Options{}))
			pgtest.Must(b, err)
			scanned := 0
			scan := func() {
				r, err := f.Scan(b.Context(), c.ID, Sender{}, files.List(codes[scanned%size:][:1], files.Options{}))
				pgtest.Must(b, err)
				pgtest.Equal(b, "the verdict", r.Answers[0].Verdict, rules.OK)
				scanned++
			}
			scan() // The first reads the document.
			for b.Loop() {
				scan()
			}
		})
	}
}
