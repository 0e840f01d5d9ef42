package server

import (
	"net/http"

	"sverka/internal/files"
	"sverka/internal/message"
)

const maxRejections = 1000

var errNoCodes = newProblem(http.StatusUnprocessableEntity, message.New("no_codes", "the request holds no codes"))

// LineCounts is the part of a reply that says how the request's lines were read.
type LineCounts struct {
	Read       int         `json:"read"`
	Rejected   int         `json:"rejected"`
	Rejections []rejection `json:"rejections" nullable:"false" doc:"The first 1000"`
	Warned     int         `json:"warned,omitempty" doc:"How many codes were accepted with a warning, such as for a wrong check digit"`
	Warnings   []rejection `json:"warnings,omitempty" doc:"The first 1000"`
	files.Notes
}

type rejection struct {
	File    string           `json:"file,omitempty"`
	Sheet   string           `json:"sheet,omitempty"`
	Line    int              `json:"line"`
	Text    string           `json:"text"`
	Cause   string           `json:"cause"`
	Message *message.Message `json:"message,omitempty" doc:"The cause, by its code"`
}

func (r *LineCounts) count(e files.Entry) {
	r.Read++
	switch {
	case e.Err != nil:
		if r.Rejected++; r.Rejected <= maxRejections {
			r.Rejections = append(r.Rejections, rejection{e.File, e.Sheet, e.Line, e.Text, e.Err.Error(), message.Of(e.Err)})
		}
	case e.Warning != nil:
		if r.Warned++; r.Warned <= maxRejections {
			r.Warnings = append(r.Warnings, rejection{e.File, e.Sheet, e.Line, e.Code.CIS, e.Warning.Error(), message.Of(e.Warning)})
		}
	}
}

func (r *LineCounts) finish(notes files.Notes) {
	r.Rejections, r.Notes = append([]rejection{}, r.Rejections...), notes
}

// collect counts the entries of an upload, and returns their codes. It refuses an upload with no lines.
func (r *LineCounts) collect(entries entrySeq, upload *Upload) (codes []string, err error) {
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if r.count(entry); entry.Err == nil {
			codes = append(codes, entry.Code.CIS)
		}
	}
	if r.finish(upload.notes); r.Read == 0 {
		return nil, errNoCodes
	}
	return codes, nil
}
