package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"net/http"
	"os"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-faster/jx"

	"sverka/internal/code/cis"
	"sverka/internal/files"
)

const (
	maxCodes = 100_000
	// maxBodySize fits maxCodes of the longest codes, with their tails.
	maxBodySize = 16 << 20
	// maxUnpacked fits maxCodes rows of the registry's export as a workbook.
	maxUnpacked = 512 << 20
	// maxSmallJSON is the largest body that needs no upload slot.
	maxSmallJSON = 256 << 10
)

var (
	errTooMany   = huma.Error413RequestEntityTooLarge("a request takes at most 100,000 codes: split the list")
	errMediaType = huma.Error415UnsupportedMediaType(
		"set Content-Type to application/json, or to application/octet-stream with the file itself as the body")
	errTooLarge = huma.Error413RequestEntityTooLarge("a body may be at most 16 MiB: split the list")
)

// Upload is the body of a request with codes: a list in a JSON object, or a file as it is.
// It reads the body itself, because huma would hold it twice, and would repeat crypto tails in its errors.
type Upload struct {
	SerialLength int          `query:"serial_length" minimum:"0" maximum:"20" doc:"With 7, 31 characters with 93 at positions 26-27 are a beer code that lost its GS"`
	Column       files.Column `query:"column" maxLength:"200" doc:"The number or the header of the column that holds the codes; by default it is found from the content"`
	Name         string       `query:"name" maxLength:"255" pattern:"^\\PC*$" patternDescription:"one line of text" doc:"The file's name, to be shown with its lines"`

	request   *http.Request
	allGoods  bool
	everyText bool          // the first text of a JSON list is never taken for a header
	stock     *StockColumns // set if the body lists stock
	notes     files.Notes
}

// StockColumns are the columns that only a table of stock has.
type StockColumns struct {
	PlaceColumn   files.Column `query:"place_column" maxLength:"200" doc:"The number or the header of the column with each code's place"`
	AccountColumn files.Column `query:"account_column" maxLength:"200" doc:"The number or the header of the column with each code's company"`
}

// entrySeq is the lines of a request.
type entrySeq = iter.Seq2[files.Entry, error]

// Resolve implements huma.Resolver.
func (u *Upload) Resolve(ctx huma.Context) []error {
	u.request, _ = humago.Unwrap(ctx)
	return nil
}

// uploadOf describes a body that is either a T or a file.
func uploadOf[T any](s *server) *huma.RequestBody {
	return &huma.RequestBody{
		Required:    true,
		Description: "With a file in place of JSON, the other fields go in the query.",
		Content: map[string]*huma.MediaType{
			"application/json": {Schema: schemaOf[T](s)},
			"text/plain":       {Schema: &huma.Schema{Type: huma.TypeString, Description: "A code per line, or a table"}},
			"application/octet-stream": {Schema: &huma.Schema{
				Type:        huma.TypeString,
				Format:      "binary",
				Description: "Those, .xlsx, a delivery document, or a zip of them",
			}},
		},
	}
}

func (u *Upload) mediaType() string {
	kind, _, _ := mime.ParseMediaType(u.request.Header.Get("Content-Type"))
	return kind
}

// open waits for an upload slot, and returns the lines of the body. A JSON body is first decoded
// into object, of which list is a field. Unless it fails, the caller must release the slot.
func (u *Upload) open(uploads *limiter, object any, list *codeList) (entries entrySeq, release func(), err error) {
	release, err = u.acquire(uploads)
	if err != nil {
		return nil, nil, err
	}
	entries, err = u.entries(object, list)
	if err != nil {
		release()
		return nil, nil, err
	}
	return entries, release, nil
}

// acquire waits until the body may be read. A short JSON list needs no slot, so a till's check
// never waits behind files. A file always does, since a small one can unpack to a lot.
func (u *Upload) acquire(uploads *limiter) (release func(), err error) {
	switch size := u.request.ContentLength; {
	case size > maxBodySize:
		return nil, errTooLarge
	case size >= 0 && size <= maxSmallJSON && u.mediaType() == "application/json":
		return func() {}, nil
	}
	return uploads.acquire(u.request.Context())
}

// entries decodes a JSON body, or starts to read a file.
func (u *Upload) entries(object any, list *codeList) (entrySeq, error) {
	body := http.MaxBytesReader(nil, u.request.Body, maxBodySize)
	opts := files.Options{
		Name:        u.Name,
		Parser:      cis.Parser{SerialLength: u.SerialLength},
		Column:      u.Column,
		AllGoods:    u.allGoods,
		MaxUnpacked: maxUnpacked,
		Skipped:     u.notes.Add,
	}
	if u.stock != nil {
		opts.Stock = true
		opts.PlaceColumn = u.stock.PlaceColumn
		opts.AccountColumn = u.stock.AccountColumn
	}
	switch kind := u.mediaType(); {
	case kind == "application/json":
		decoder := json.NewDecoder(body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(object); err != nil {
			return nil, badBody(err)
		}
		if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
			return nil, huma.Error400BadRequest("the body goes on after its JSON object")
		}
		if u.everyText {
			return files.List(*list, opts), nil
		}
		return files.Pasted(*list, opts), nil
	case kind == "", kind == "application/x-www-form-urlencoded", strings.HasPrefix(kind, "multipart/"):
		return nil, errMediaType
	}
	return limited(files.Read(u.request.Context(), body, opts)), nil
}

type codesRequest struct {
	Codes codeList `json:"codes" maxItems:"100000" nullable:"false"`
}

// openCodes is open for a request that has no field but its codes.
func (u *Upload) openCodes(uploads *limiter) (entries entrySeq, release func(), err error) {
	var body codesRequest
	return u.open(uploads, &body, &body.Codes)
}

// limited ends entries after maxCodes, and turns their errors into replies.
func limited(entries entrySeq) entrySeq {
	return func(yield func(files.Entry, error) bool) {
		n := 0
		for entry, err := range entries {
			n++
			if err != nil {
				err = badBody(err)
			} else if n > maxCodes {
				err = errTooMany
			}
			if !yield(entry, err) || err != nil {
				return
			}
		}
	}
}

// badBody returns the reply to an error in reading a body.
func badBody(err error) error {
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, errTooMany), errors.Is(err, context.Canceled):
		return err
	case is[*http.MaxBytesError](err):
		return errTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return huma.Error408RequestTimeout("the body took over two minutes to arrive")
	case is[*json.SyntaxError](err), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return huma.Error400BadRequest("the body is cut short or is not JSON: " + err.Error())
	case isMistyped && mistyped.Field == "":
		return huma.Error422UnprocessableEntity(`the body must be an object, such as {"codes": ["…"]}`)
	case isMistyped:
		detail := fmt.Sprintf("%s cannot be that %.20s: see /openapi.json", mistyped.Field, mistyped.Value)
		return huma.Error422UnprocessableEntity(detail)
	}
	return newProblem(http.StatusUnprocessableEntity, err)
}

// codeList is the codes of a JSON body. Decoding stops as soon as there are too many, which limits the memory.
type codeList []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *codeList) UnmarshalJSON(text []byte) error {
	err := jx.DecodeBytes(text).Arr(func(d *jx.Decoder) error {
		code, err := d.Str()
		*l = append(*l, code)
		if len(*l) > maxCodes {
			return errTooMany
		}
		return err
	})
	switch {
	case errors.Is(err, errTooMany):
		return errTooMany
	case err != nil:
		return errors.New("codes must be an array of strings")
	}
	return nil
}
