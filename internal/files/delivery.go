package files

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"sverka/internal/code/cis"
	"sverka/internal/message"

	"github.com/cespare/xxhash/v2"
)

// delivery reads an УПД of version 5.01 or 5.03.
type delivery struct {
	file
	*xmlReader
	document  *Document
	misplaced misplacedCodes
	anyCode   bool

	// These are about the line of goods that is being read.
	goods           *Goods
	number          int
	boxes           map[uint64]bool // by their hashes, since the text may be long
	entriesBefore   int
	misplacedBefore int
	group           codeGroup
}

// A codeGroup is an element НомСредИдентТов: some of a line's codes, perhaps with their box and their number.
type codeGroup struct {
	marked               int
	hasCodes, hasUncoded bool
}

// readDelivery reads a delivery document. decoded says that a byte order mark has already
// decided the encoding.
func (f file) readDelivery(r io.Reader, decoded bool) error {
	d := delivery{file: f, document: &Document{}, xmlReader: newXMLReader(&gsEscaper{source: bufio.NewReader(r)})}
	encoding, decode := "UTF-8", d.decoder.CharsetReader
	d.decoder.CharsetReader = func(declared string, r io.Reader) (io.Reader, error) {
		if decoded {
			return r, nil
		}
		encoding = cleanName(declared)
		return decode(declared, r)
	}
	hasRoot := false
	for d.next() {
		hasRoot = true
		if err := d.element(); err != nil {
			return err
		}
	}
	switch {
	case d.isMalformed && !hasRoot && !decoded:
		return message.New("xml_encoding", "the XML is damaged, or is not in the encoding that it declares, %s: "+
			"get the file again, as its program saved it", encoding)
	case d.err != nil:
		return d.err
	case d.number == 0:
		return errOtherXML
	}
	return d.rejectMisplaced(0, !d.anyCode, 1)
}

// element handles the start or the end of an element.
func (d *delivery) element() error {
	switch {
	case len(d.open) > 0 && d.open[0] != "Файл":
		return errOtherXML
	case d.end != "":
		return d.endElement()
	}
	err := d.startElement()
	for _, a := range d.start.Attr {
		if a.Name.Local != "ИдентТрансУпак" || d.start.Name.Local != "НомСредИдентТов" {
			d.misplaced.search(d.Parser, d.start.Name.Local+"/@"+a.Name.Local, a.Value)
		}
	}
	return err
}

func (d *delivery) startElement() error {
	switch name := d.start.Name.Local; {
	case name == "СвСчФакт":
		d.document.Number = cleanName(d.attr("НомерДок", "НомерСчФ"))
		d.document.Date = cleanName(d.attr("ДатаДок", "ДатаСчФ"))
	case name == "ИспрДок", name == "ИспрСчФ":
		d.document.Revision = cleanName(d.attr("НомИспр", "НомИспрСчФ"))
		d.document.RevisionDate = cleanName(d.attr("ДатаИспр", "ДатаИспрСчФ"))
	case name == "СвКСчФ", name == "ТаблКСчФ":
		return errCorrection
	case name == "ИнфПок", name == "СодФХЖ4":
		return errBuyersTitle
	case slices.Contains(d.open, "СвПрод"):
		d.addTaxNumber(&d.document.Seller)
	case slices.Contains(d.open, "СвПокуп"):
		d.addTaxNumber(&d.document.Buyer)
	case name == "СведТов" && slices.Contains(d.open, "ТаблСчФакт"):
		d.startGoods()
	case d.goods != nil && name == "ДопСведТов":
		d.goods.GTIN = cleanName(d.attr("ГТИН"))
		d.goods.Article = cleanName(d.attr("КодТов"))
		d.readUnit()
	case d.goods != nil && name == "НомСредИдентТов":
		return d.startGroup()
	}
	return nil
}

// addTaxNumber takes that of a company, a sole trader or a person. A document may have several on one side.
func (d *delivery) addTaxNumber(side *string) {
	const maxLength = 300
	inn := cleanName(d.attr("ИННЮЛ", "ИННФЛ"))
	if inn != "" && len(*side) < maxLength && !slices.Contains(strings.Split(*side, ","), inn) {
		*side = strings.TrimPrefix(*side+","+inn, ",")
	}
}

// startGoods starts a line of goods.
func (d *delivery) startGoods() {
	d.goods = &Goods{Document: d.document, Name: cleanName(d.attr("НаимТов")), Quantity: cleanName(d.attr("КолТов"))}
	d.readUnit()
	d.boxes = map[uint64]bool{}
	d.entriesBefore = d.entries
	d.misplacedBefore = len(d.misplaced.found)
	d.hasGoods = true
	if number, _ := strconv.Atoi(d.attr("НомСтр")); number > 0 {
		d.number = number
	} else {
		d.number++
	}
}

// readUnit reads the unit's code, or else its name. Version 5.01 has the name on another element than the code.
func (d *delivery) readUnit() {
	name := strings.ToLower(strings.Trim(d.attr("НаимЕдИзм"), " ."))
	d.goods.Unit = cmp.Or(d.goods.Unit, cleanName(d.attr("ОКЕИ_Тов")), unitsByName[name])
}

// startGroup starts a group of a line's codes, which may name their box. A line gives each box only once.
func (d *delivery) startGroup() error {
	marked, _ := strconv.ParseFloat(strings.Replace(strings.TrimSpace(d.attr("КолВедМарк")), ",", ".", 1), 64)
	d.group = codeGroup{marked: int(min(max(marked, 0), math.MaxInt32))}
	box := strings.TrimSpace(d.attr("ИдентТрансУпак"))
	hash := xxhash.Sum64String(box)
	if box == "" || d.takeUncoded(box) {
		return nil
	}
	d.group.hasCodes = true
	if d.boxes[hash] {
		return nil
	}
	d.boxes[hash] = true
	return d.emitCodes(box, d.Parser.ParseBox)
}

func (d *delivery) endElement() error {
	text := strings.TrimSpace(string(d.text))
	d.text = d.text[:0] // The element around this one would have it too.
	isCode := d.goods != nil && (d.end == "КИЗ" || d.end == "НомУпак")
	switch {
	case !isCode:
		d.misplaced.search(d.Parser, d.end, text)
	case d.takeUncoded(text):
	case d.end == "КИЗ":
		return d.emitCodes(text, d.Parser.Parse)
	default:
		return d.emitCodes(text, d.Parser.ParsePackage)
	}
	switch {
	case d.goods != nil && d.end == "НомСредИдентТов":
		d.endGroup()
	case d.goods != nil && d.end == "СведТов":
		return d.endGoods()
	}
	return nil
}

func (d *delivery) endGroup() {
	switch g := d.group; {
	case g.marked == 0 || g.hasUncoded:
	case g.hasCodes:
		d.goods.Marked += g.marked
	default:
		d.addUncoded(Uncoded{GTIN: cmp.Or(cis.SoundGTIN(d.goods.GTIN), cis.SoundGTIN(d.goods.Article)), Items: g.marked})
	}
}

func (d *delivery) endGoods() error {
	defer func() { d.goods = nil }()
	if err := d.rejectMisplaced(d.misplacedBefore, d.entries == d.entriesBefore, d.number); err != nil {
		return err
	}
	if d.entries == d.entriesBefore && d.AllGoods {
		return d.emit(Entry{Line: d.number, Goods: d.goods})
	}
	return nil
}

func (d *delivery) rejectMisplaced(from int, withBoxes bool, line int) error {
	for _, entry := range d.misplaced.take(from, withBoxes) {
		entry.Line = line
		entry.Goods = d.goods
		if err := d.emit(entry); err != nil {
			return err
		}
	}
	return nil
}

// takeUncoded reports whether the text gives a quantity in place of a code, and if so adds that to the line.
func (d *delivery) takeUncoded(text string) bool {
	part, ok := parseUncoded(text)
	if ok {
		d.group.hasUncoded = true
		d.addUncoded(part)
	}
	return ok
}

func (d *delivery) addUncoded(part Uncoded) {
	if n := len(d.goods.Uncoded); n > 0 && d.goods.Uncoded[n-1].GTIN == part.GTIN {
		d.goods.Uncoded[n-1].Items += part.Items
		return
	}
	part.GTIN = strings.Clone(part.GTIN)
	d.goods.Uncoded = append(d.goods.Uncoded, part)
}

// emitCodes takes the text of one element, or of the attribute for a box. It should be one code.
func (d *delivery) emitCodes(whole string, parse func(string) (cis.Code, error)) error {
	texts := d.Parser.Split(whole)
	if texts == nil {
		texts = []string{whole}
	}
	d.expectsKnownShapes = d.end == "КИЗ"
	d.group.hasCodes = true
	d.anyCode = true
	for _, text := range texts {
		entry := Entry{Line: d.number, Goods: d.goods, Box: d.end == ""}
		if entry.Code, entry.Err = parse(text); entry.Err != nil {
			entry.Text = cis.Redact(text)
		} else {
			entry.Code.CIS = strings.Clone(entry.Code.CIS)
			entry.Miswritten = !entry.Code.IsWrittenPlainly(whole)
			d.misplaced.name(entry.Code.CIS)
		}
		if d.end == "НомУпак" {
			entry.Given = text
		}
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
