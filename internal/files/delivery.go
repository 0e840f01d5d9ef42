package files

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Document is a delivery document (УПД).
type Document struct {
	Number, Date string
	Seller       string // a tax number; several have commas between them
}

// Goods is a line of a delivery document.
type Goods struct {
	Document       *Document
	Name, Quantity string
	// GTIN is the attribute for the product's GTIN, and Article the one for any other code of the product.
	GTIN, Article string
	// Unit is the quantity's unit as a code of the classifier ОКЕИ, or "" if the line gives none.
	Unit string
	// ByQuantity is set if any of the line is accounted for by its quantity, with no codes.
	ByQuantity bool
}

// Pieces is the Unit of goods that are counted one by one.
const Pieces = "796"

// byQuantity is a pack's number that holds a GTIN and a count.
var byQuantity = regexp.MustCompile(`^\(?02\)?\d{14}\(?37\)?\d+$`)

// delivery reads an УПД of version 5.01 or 5.03.
type delivery struct {
	file
	*xmlReader
	document *Document

	// These are about the line of goods that is being read.
	goods         *Goods
	number        int
	boxes         map[uint64]bool // by their hashes, since the text may be long
	entriesBefore int
}

// readDelivery reads a delivery document. decoded says that a byte order mark has already
// decided the encoding.
func (f file) readDelivery(r io.Reader, decoded bool) error {
	d := delivery{file: f, document: &Document{}, xmlReader: newXMLReader(&gsEscaper{source: bufio.NewReader(r)})}
	if decoded {
		d.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	}
	for d.next() {
		if err := d.element(); err != nil {
			return err
		}
	}
	if d.err != nil {
		return d.err
	}
	if d.number == 0 {
		return errOtherXML
	}
	return nil
}

// element handles the start or the end of an element.
func (d *delivery) element() error {
	switch {
	case len(d.open) > 0 && d.open[0] != "Файл":
		return errOtherXML
	case d.end != "":
		return d.endElement()
	}
	return d.startElement()
}

func (d *delivery) startElement() error {
	switch name := d.start.Name.Local; {
	case name == "СвСчФакт":
		d.document.Number = cleanName(d.attr("НомерДок", "НомерСчФ"))
		d.document.Date = cleanName(d.attr("ДатаДок", "ДатаСчФ"))
	case name == "СвКСчФ", name == "ТаблКСчФ":
		return errCorrection
	case name == "ИнфПок", name == "СодФХЖ4":
		return errBuyersTitle
	case slices.Contains(d.open, "СвПрод"):
		d.addSeller(cleanName(d.attr("ИННЮЛ", "ИННФЛ")))
	case name == "СведТов" && slices.Contains(d.open, "ТаблСчФакт"):
		d.startGoods()
	case d.goods != nil && name == "ДопСведТов":
		d.goods.GTIN = cleanName(d.attr("ГТИН"))
		d.goods.Article = cleanName(d.attr("КодТов"))
		d.readUnit()
	case d.goods != nil && name == "НомСредИдентТов":
		return d.startCodes()
	}
	return nil
}

// startGoods starts a line of goods.
func (d *delivery) startGoods() {
	d.goods = &Goods{Document: d.document, Name: cleanName(d.attr("НаимТов")), Quantity: cleanName(d.attr("КолТов"))}
	d.readUnit()
	d.boxes = map[uint64]bool{}
	d.entriesBefore = d.entries
	d.hasGoods = true
	if number, _ := strconv.Atoi(d.attr("НомСтр")); number > 0 {
		d.number = number
	} else {
		d.number++
	}
}

// startCodes starts a group of a line's codes, which may name their box. A line gives each box only once.
func (d *delivery) startCodes() error {
	if d.attr("КолВедМарк") != "" {
		d.goods.ByQuantity = true
	}
	box := strings.TrimSpace(d.attr("ИдентТрансУпак"))
	if byQuantity.MatchString(box) {
		d.goods.ByQuantity = true
		return nil
	}
	hash := xxhash.Sum64String(box)
	if box == "" || d.boxes[hash] {
		return nil
	}
	d.boxes[hash] = true
	return d.emitCode(box, true)
}

// addSeller takes the tax number of a company, a sole trader or a person. A document may have several sellers.
func (d *delivery) addSeller(inn string) {
	const maxLength = 300
	sellers := d.document.Seller
	if inn != "" && len(sellers) < maxLength && !slices.Contains(strings.Split(sellers, ","), inn) {
		d.document.Seller = strings.TrimPrefix(sellers+","+inn, ",")
	}
}

// readUnit reads the unit's code, or else its name. Version 5.01 has the name on another element than the code.
func (d *delivery) readUnit() {
	d.goods.Unit = cmp.Or(d.goods.Unit, cleanName(d.attr("ОКЕИ_Тов")))
	name := strings.ToLower(strings.Trim(d.attr("НаимЕдИзм"), " ."))
	if d.goods.Unit == "" && (name == "шт" || name == "штука") {
		d.goods.Unit = Pieces
	}
}

func (d *delivery) endElement() error {
	if d.goods == nil {
		return nil
	}
	switch d.end {
	case "КИЗ", "НомУпак":
		return d.emitCode(strings.TrimSpace(string(d.text)), false)
	case "СведТов":
		goods := d.goods
		d.goods = nil
		if d.entries == d.entriesBefore && d.AllGoods {
			return d.emit(Entry{Line: d.number, Goods: goods})
		}
	}
	return nil
}

func (d *delivery) emitCode(text string, box bool) error {
	if byQuantity.MatchString(text) {
		d.goods.ByQuantity = true
		return nil
	}
	texts := d.Parser.Split(text)
	if texts == nil {
		texts = []string{text}
	}
	d.expectsKnownShapes = d.end == "КИЗ"
	for _, text := range texts {
		entry := newEntry(d.Parser, d.number, text)
		entry.Goods = d.goods
		entry.Box = box
		entry.Code.CIS = strings.Clone(entry.Code.CIS)
		if err := d.emit(entry); err != nil {
			return err
		}
	}
	return nil
}

// gsEscaper writes each GS as \u001d. XML and JSON forbid that character, but some programs
// write full codes with it.
type gsEscaper struct {
	source *bufio.Reader
	ready  string
}

var escapeGS = strings.NewReplacer(
	"\x1d", `\u001d`,
	"&#x1D;", `\u001d`,
	"&#x1d;", `\u001d`,
	"&#x001D;", `\u001d`,
	"&#29;", `\u001d`,
)

func (s *gsEscaper) Read(p []byte) (int, error) {
	if s.ready == "" {
		piece, err := s.source.ReadSlice('<')
		failed := err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull)
		if failed || len(piece) == 0 {
			return 0, err
		}
		s.ready = escapeGS.Replace(string(piece))
	}
	n := copy(p, s.ready)
	s.ready = s.ready[n:]
	return n, nil
}
