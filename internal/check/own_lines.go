package check

import (
	"context"
	"fmt"
	"io"

	"sverka/internal/code/rules"
)

// ownLines are the lines of a Waiter's check that was done at once. They stay where they were judged, and never go to the database.
type ownLines struct {
	*sorter
	reasons rules.Set // of all the lines
}

func (o *ownLines) eachPage(ctx context.Context, visit func([]Item)) error {
	lines := o.merge()
	for lines.linesLeft > 0 && ctx.Err() == nil {
		items := make([]Item, 0, min(lines.linesLeft, pageSize))
		p, err := lines.nextPage(0, pageSize)
		if err == nil {
			items, err = decodePage(items, p.text)
		}
		if err != nil {
			return fmt.Errorf("read the check's verdicts: %w", err)
		}
		visit(items)
	}
	return ctx.Err()
}

// writeJSON needs no decoding, since the lines are kept as JSON Lines.
func (o *ownLines) writeJSON(ctx context.Context, w io.Writer) (err error) {
	lines := o.merge()
	var text []byte
	for lines.linesLeft > 0 && ctx.Err() == nil {
		if text, _, err = lines.appendLine(text[:0]); err != nil {
			return err
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return ctx.Err()
}
