package server

import (
	"context"
	"net/http"
	"slices"

	"sverka/internal/files"
	"sverka/internal/known"
	"sverka/internal/message"
	"sverka/internal/usecase"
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

// count adds a line to the counts. It keeps the first rejections and warnings.
func (r *LineCounts) count(e files.Entry) {
	r.Read++
	switch {
	case e.Err != nil:
		r.reject(e)
	case e.Warning != nil:
		r.Warned++
		if r.Warned <= maxRejections {
			r.Warnings = append(r.Warnings, rejectionOf(e, e.Code.CIS, e.Warning))
		}
	}
}

func (r *LineCounts) reject(e files.Entry) {
	r.Rejected++
	if r.Rejected <= maxRejections {
		r.Rejections = append(r.Rejections, rejectionOf(e, e.Text, e.Err))
	}
}

func rejectionOf(e files.Entry, text string, cause error) rejection {
	return rejection{File: e.File, Sheet: e.Sheet, Line: e.Line, Text: text, Cause: cause.Error(), Message: message.Of(cause)}
}

// finish completes the counts after the upload's last line.
func (r *LineCounts) finish(upload *Upload) {
	r.Rejections = orEmpty(r.Rejections)
	r.Notes = upload.notes
}

// collect counts the entries of an upload, and returns their codes. It refuses an upload with no lines.
func (r *LineCounts) collect(entries entrySeq, upload *Upload) (codes []string, err error) {
	for entry, err := range notEmpty(entries) {
		if err != nil {
			return nil, err
		}
		r.count(entry)
		if entry.Err == nil {
			codes = append(codes, entry.Code.CIS)
		}
	}
	r.finish(upload)
	return codes, nil
}

// inOneChunk gives a use case the codes that collect returns. So a body that is refused changes nothing.
func (r *LineCounts) inOneChunk(entries entrySeq, upload *Upload) usecase.Codes {
	return func(_ context.Context, take func([]string) error) error {
		codes, err := r.collect(entries, upload)
		if err != nil {
			return err
		}
		return take(codes)
	}
}

// notEmpty returns the entries, or the error errNoCodes if there are none.
func notEmpty(entries entrySeq) entrySeq {
	return func(yield func(files.Entry, error) bool) {
		empty := true
		for entry, err := range entries {
			empty = false
			if !yield(entry, err) {
				return
			}
		}
		if empty {
			yield(files.Entry{}, errNoCodes)
		}
	}
}

// noteLines returns the entries, and records the line of each code as they are read.
func noteLines(entries entrySeq, lineOf map[string]int) entrySeq {
	return func(yield func(files.Entry, error) bool) {
		for entry, err := range entries {
			lineOf[entry.Code.CIS] = entry.Line
			if !yield(entry, err) {
				return
			}
		}
	}
}

// deny rejects the lines of codes that stay with another account.
func (r *LineCounts) deny(codes []string, lineOf map[string]int) {
	slices.SortFunc(codes, func(a, b string) int { return lineOf[a] - lineOf[b] })
	for _, code := range codes {
		r.reject(files.Entry{Line: lineOf[code], Text: code, Err: known.ErrOtherAccount})
	}
}
