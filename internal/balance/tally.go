package balance

import (
	"errors"
	"fmt"

	"sverka/internal/files"
)

// A Tally counts the rows of one file of a balance, to tell whether the file is whole.
type Tally struct {
	rows, unreadable int
	cut              bool
}

// Count counts one entry of the file.
func (t *Tally) Count(entry files.Entry) {
	rows := 1 + entry.MoreLines
	t.rows += rows
	if entry.Err != nil {
		t.unreadable += rows
	}
	t.cut = t.cut || entry.Cut
}

// Err says why the file is not a whole balance, or returns nil.
func (t *Tally) Err() error {
	switch {
	case t.cut:
		return errors.New("the balance is not whole: the file is cut short in its last line")
	case 2*t.unreadable > t.rows:
		return fmt.Errorf("the balance is not whole: %d of the file's %d rows cannot be read", t.unreadable, t.rows)
	}
	return nil
}
