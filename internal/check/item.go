package check

import (
	"cmp"
	"slices"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/code/rules"
	"sverka/internal/files"
	"sverka/internal/history"
	"sverka/internal/message"
)

// Item is one line of a check.
type Item struct {
	File      string           `json:"file,omitempty"`
	Sheet     string           `json:"sheet,omitempty"`
	Line      int              `json:"line" doc:"The line of the file, the row of the sheet, the line of goods or the place in the list, from 1"`
	CIS       string           `json:"cis" doc:"The code without its crypto tail; of an unreadable line, its start"`
	Verdict   rules.Verdict    `json:"verdict"`
	Reasons   []rules.Reason   `json:"reasons" nullable:"false"`
	Detail    string           `json:"detail,omitempty" doc:"More about a reason, such as why the line is unreadable or was not checked; or what is odd about the code"`
	Message   *message.Message `json:"message,omitempty" doc:"The detail, by its code"`
	First     *Position        `json:"first,omitempty" doc:"Of a duplicate, where the code stands first"`
	Scanned   bool             `json:"scanned,omitempty" doc:"It was scanned, itself or by a box around it"`
	Simulated bool             `json:"simulated,omitempty" doc:"The registry's answer was made up by the simulator"`

	// The last known state. If the verdict is unknown, it may be old.
	Status     history.Text `json:"status" nullable:"true"`
	OwnerINN   history.Text `json:"owner_inn" nullable:"true"`
	StatusEx   string       `json:"status_ex,omitempty"`
	CheckedAt  *time.Time   `json:"checked_at" doc:"When the registry last said so"`
	AgeSeconds *int         `json:"age_seconds" doc:"How old that answer was at the verdict"`
	Version    int          `json:"lifecycle_num,omitempty" doc:"The number of that state in the code's history"`
	Product    string       `json:"product,omitempty"`

	// These fields are set only for a delivery document.
	Goods         int    `json:"goods,omitempty" doc:"The place of its line among the check's goods, from 1"`
	ExpectedOwner string `json:"expected_owner,omitempty" doc:"The document's seller, unless the check names owners. Several have commas between them"`
	Buyer         string `json:"buyer,omitempty" doc:"The tax number that the document is addressed to"`
	OtherBuyer    bool   `json:"other_buyer,omitempty" doc:"Neither side of the document is one of our companies"`
	Outgoing      bool   `json:"outgoing,omitempty" doc:"We are the seller of its document, though not of all the check's documents"`
	Miswritten    bool   `json:"miswritten,omitempty" doc:"The document gives the code with brackets, a tail or an encoding"`
	Pieces        int    `json:"pieces,omitempty" doc:"The number of pieces under the code, if the registry gives it"`
	Repeated      bool   `json:"repeated,omitempty" doc:"The same document has named the code before"`
	GTIN          string `json:"gtin,omitempty"`

	// These fields are about boxes and packs.
	IsBox  bool           `json:"transport,omitempty" doc:"It is a box or a pallet"`
	Holds  int            `json:"holds,omitempty" doc:"The number of codes directly inside it"`
	Inside []rules.Reason `json:"inside,omitempty" doc:"In a list, the bad and unknown reasons of the codes inside it"`
	Parent string         `json:"parent,omitempty" doc:"The box or pack that holds the code, as the registry says. In a list, only if the check has that box too"`
	Box    string         `json:"box,omitempty" doc:"It is not in the input, but inside this code"`
	Depth  int            `json:"depth,omitempty" doc:"The number of boxes around it"`
}

// A Position is where a line stands in the input. Its file and sheet are left out if they are those of the line that names it.
type Position struct {
	File  string `json:"file,omitempty"`
	Sheet string `json:"sheet,omitempty"`
	Line  int    `json:"line"`
}

func (i *Item) position() Position { return Position{i.File, i.Sheet, i.Line} }

func itemOf(entry files.Entry) Item {
	item := Item{File: entry.File, Sheet: entry.Sheet, Line: entry.Line, CIS: entry.Typed(), IsBox: cis.IsBox(entry.Code.CIS)}
	item.setDetail(cmp.Or(entry.Err, entry.Warning))
	if entry.Err != nil {
		item.CIS = entry.Text
		item.Reasons = []rules.Reason{rules.Unreadable}
	}
	return item
}

func (i *Item) setDetail(err error) {
	if err != nil {
		i.Detail, i.Message = err.Error(), message.Of(err)
	}
}

// SetReasons gives the line the reasons, and their verdict.
func (i *Item) SetReasons(reasons rules.Set) {
	i.Verdict, i.Reasons = reasons.Verdict(), reasons.List()
}

// ReplaceReasons is SetReasons for a line that has its verdict. A detail goes with the reason that it explains.
func (i *Item) ReplaceReasons(reasons rules.Set) {
	if i.Has(rules.WrongOwner) && !reasons.Has(rules.WrongOwner) {
		i.Detail, i.Message = "", nil
	}
	i.SetReasons(reasons)
}

// isSharedBox reports whether the line repeats a box, as a document does on each line of goods that the box covers.
func (i *Item) isSharedBox() bool { return i.Repeated && i.IsBox }

// Has reports whether the line has the reason.
func (i *Item) Has(reason rules.Reason) bool { return slices.Contains(i.Reasons, reason) }

func (i *Item) pending() bool { return i.Verdict == "" }
