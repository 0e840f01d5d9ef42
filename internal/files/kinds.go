package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sverka/internal/message"
)

const (
	bufferSize    = 64 << 10
	signatureSize = 64 // leaves room for blank lines before a signature
)

// A kindError says that a file cannot be used at all. In an archive, such a member is skipped.
type kindError struct{ error }

func (e kindError) Unwrap() error { return e.error }

var (
	errOldExcel = kindError{message.New("old_excel",
		"an old Excel workbook (.xls), or one with a password: open it in Excel, and save it as .xlsx without a password")}
	errPDF = kindError{message.New("pdf",
		"a PDF cannot be read: ask the sender for the document as XML, or for the codes as .xlsx or a list")}
	errWebPage      = kindError{message.New("web_page", "a web page, not a workbook: open it in Excel, and save it as .xlsx")}
	errOpenDocument = kindError{message.New("open_document", "a LibreOffice file, such as .ods: open it, and save it as .xlsx")}
	errOffice       = kindError{message.New("office_document", "an office document of another kind: save the codes as .xlsx or .csv")}
	errOtherArchive = kindError{message.New("other_archive", "an archive other than zip: unpack it first")}
	errBinary       = kindError{message.New("binary_file",
		"not a list, a table or a delivery document: save the codes as .xlsx or .csv")}
	errOtherXML = kindError{message.New("other_xml",
		"XML that is not a delivery document (УПД) with lines of goods, or is not in the encoding that it declares")}
	errCorrection = kindError{message.New("correction",
		"a correction (УКД), which sverka does not read: check the delivery document (УПД) that it corrects, or a list of the codes")}
	errBuyersTitle = kindError{message.New("buyers_title",
		"the buyer's title of a document, which has no goods: check the seller's title, whose file name starts with ON_NSCHFDOPPR")}
	errOnlyHeader    = kindError{message.New("only_header", "no marking codes were found: the table has a header, and no rows below it")}
	errNoCodesInPart = kindError{message.New("no_codes_in_part", "no marking codes in it")}
	errNoCodesInFile = kindError{message.New("no_codes_in_file",
		"no marking codes were found: they must be in a column of a table, one per line in a list, or in a delivery document (УПД)")}
)

var unsupportedKinds = map[string]kindError{
	"\xd0\xcf\x11\xe0": errOldExcel,
	"%PDF-":            errPDF,
	"Rar!\x1a":         errOtherArchive,
	"7z\xbc\xaf":       errOtherArchive,
	"\x1f\x8b":         errOtherArchive, // gzip
	"GIF87a":           errBinary,
	"GIF89a":           errBinary,
	"\x89PNG":          errBinary,
	"\xff\xd8\xff":     errBinary, // JPEG
	`{\rtf`:            errOffice,
}

// webPage matches the start of HTML. Some programs save that with the name of a workbook.
var webPage = regexp.MustCompile(`(?i)^(<(!doctype|!--|html|head|meta|title|style|body|div|table|tr)|MIME-Version:)`)

// xmlStart matches the start of XML that has no declaration. It does not match a scanner's <GS>, which a digit follows.
var xmlStart = regexp.MustCompile(`^<\pL[\pL\d:._-]*(\s|/?>\s*<)`)

// read finds the kind of a file from its first bytes, and reads it.
func (f file) read(r io.Reader) error {
	raw, start, err := peek(contextReader{f.ctx, r})
	if err != nil {
		return err
	}
	if strings.HasPrefix(start, "PK\x03\x04") || strings.HasPrefix(start, "PK\x05\x06") {
		if whole, ok := r.(seekable); ok {
			return f.readZip(whole)
		}
		return f.readSpooledZip(raw)
	}
	withoutBOM, text, err := peek(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return err
	}
	hasBOM := text != start
	text = strings.TrimSpace(text)
	for signature, refusal := range unsupportedKinds {
		if strings.HasPrefix(text, signature) {
			return refusal
		}
	}
	switch {
	case strings.HasPrefix(text, "<?xml"), strings.HasPrefix(text, "<Файл"):
		return f.readDelivery(withoutBOM, hasBOM)
	case webPage.MatchString(text):
		return errWebPage
	case xmlStart.MatchString(text):
		return f.readDelivery(withoutBOM, hasBOM)
	case jsonStart.MatchString(text):
		return f.readJSON(withoutBOM)
	case strings.Count(text, "\x00") > 2:
		return errBinary
	}
	// Codes are ASCII, so the text needs no decoding. Go reads each windows-1251 letter as U+FFFD.
	return f.readTable(&lineReader{text: bufio.NewReaderSize(withoutBOM, bufferSize)})
}

// peek returns a reader of all of r, and its first bytes.
func peek(r io.Reader) (io.Reader, string, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(signatureSize)
	if errors.Is(err, io.EOF) {
		return bytes.NewReader(start), string(start), nil // A terminal would wait for more if it were read again.
	}
	if err != nil {
		return nil, "", fmt.Errorf("read line 1: %w", err)
	}
	return buffered, string(start), nil
}
