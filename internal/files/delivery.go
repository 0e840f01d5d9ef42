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
	var err error
	for err == nil && d.next() {
		switch {
		case len(d.open) > 0 && d.open[0] != "Файл":
			return errOtherXML
		case d.end != "":
			err = d.endElement()
		default:
			err = d.startElement()
		}
	}
	if err = cmp.Or(err, d.err); err == nil && d.number == 0 {
		return errOtherXML
	}
	return err
}

func (d *delivery) startElement() error {
	switch name := d.start.Name.Local; {
	case name == "СвСчФакт":
		d.document.Number, d.document.Date = cleanName(d.attr("НомерДок", "НомерСчФ")), cleanName(d.attr("ДатаДок", "ДатаСчФ"))
	case name == "СвКСчФ", name == "ТаблКСчФ":
		return errCorrection
	case name == "ИнфПок", name == "СодФХЖ4":
		return errBuyersTitle
	case slices.Contains(d.open, "СвПрод"):
		d.addSeller(cleanName(d.attr("ИННЮЛ", "ИННФЛ")))
	case name == "СведТов" && slices.Contains(d.open, "ТаблСчФакт"):
		d.goods = &Goods{Document: d.document, Name: cleanName(d.attr("НаимТов")), Quantity: cleanName(d.attr("КолТов"))}
		d.readUnit()
		d.boxes, d.entriesBefore, d.hasGoods = map[uint64]bool{}, d.entries, true
		if number, _ := strconv.Atoi(d.attr("НомСтр")); number > 0 {
			d.number = number
		} else {
			d.number++
		}
	case d.goods == nil:
	case name == "ДопСведТов":
		d.goods.GTIN, d.goods.Article = cleanName(d.attr("ГТИН")), cleanName(d.attr("КодТов"))
		d.readUnit()
	case name == "НомСредИдентТов":
		d.goods.ByQuantity = d.goods.ByQuantity || d.attr("КолВедМарк") != ""
		if box := strings.TrimSpace(d.attr("ИдентТрансУпак")); byQuantity.MatchString(box) {
			d.goods.ByQuantity = true
		} else if hash := xxhash.Sum64String(box); box != "" && !d.boxes[hash] {
			d.boxes[hash] = true
			return d.emitCode(box, true)
		}
	}
	return nil
}

// addSeller takes the tax number of a company, a sole trader or a person. A document may have several sellers.
func (d *delivery) addSeller(inn string) {
	const maxLength = 300
	if sellers := d.document.Seller; inn != "" && len(sellers) < maxLength && !slices.Contains(strings.Split(sellers, ","), inn) {
		d.document.Seller = strings.TrimPrefix(sellers+","+inn, ",")
	}
}

// readUnit reads the unit's code, or else its name. Version 5.01 has the name on another element than the code.
func (d *delivery) readUnit() {
	d.goods.Unit = cmp.Or(d.goods.Unit, cleanName(d.attr("ОКЕИ_Тов")))
	if name := strings.ToLower(strings.Trim(d.attr("НаимЕдИзм"), " .")); d.goods.Unit == "" && (name == "шт" || name == "штука") {
		d.goods.Unit = Pieces
	}
}

func (d *delivery) endElement() error {
	switch {
	case d.goods == nil:
	case d.end == "КИЗ", d.end == "НомУпак":
		return d.emitCode(strings.TrimSpace(string(d.text)), false)
	case d.end == "СведТов":
		goods := d.goods
		if d.goods = nil; d.entries == d.entriesBefore && d.AllGoods {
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
		entry.Goods, entry.Box, entry.Code.CIS = d.goods, box, strings.Clone(entry.Code.CIS)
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

var escapeGS = strings.NewReplacer("\x1d", `\u001d`, "&#x1D;", `\u001d`, "&#x1d;", `\u001d`, "&#x001D;", `\u001d`, "&#29;", `\u001d`)

func (s *gsEscaper) Read(p []byte) (int, error) {
	if s.ready == "" {
		piece, err := s.source.ReadSlice('<')
		if len(piece) == 0 || err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		s.ready = escapeGS.Replace(string(piece))
	}
	n := copy(p, s.ready)
	s.ready = s.ready[n:]
	return n, nil
}
