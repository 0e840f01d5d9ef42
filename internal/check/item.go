package check

import (
	"time"

	"sverka/internal/history"
)

// Item is one line of a check.
type Item struct {
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line" doc:"The line of the file, or the place in the list, from 1"`
	CIS     string   `json:"cis" doc:"The code without its crypto tail; of an unreadable line, its start"`
	Verdict Verdict  `json:"verdict" enum:"ok,warn,unknown,bad"`
	Reasons []Reason `json:"reasons" nullable:"false"`
	Detail  string   `json:"detail,omitempty" doc:"Why the line is unreadable, or was not checked"`

	// The last known state, which under an unknown verdict may be old.
	Status     history.Text `json:"status" nullable:"true"`
	OwnerINN   history.Text `json:"owner_inn" nullable:"true"`
	CheckedAt  *time.Time   `json:"checked_at" doc:"When the registry last said so"`
	AgeSeconds *int         `json:"age_seconds" doc:"How old that answer was at the verdict"`
	Product    string       `json:"product,omitempty"`
}

func (i *Item) pending() bool { return i.Verdict == "" }

func (i *Item) decide(reasons ...Reason) {
	i.Verdict, i.Reasons = OK, reasons
	for _, reason := range reasons {
		i.Verdict = i.Verdict.Worse(reason.Verdict())
	}
}
