package simulator

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// A line is a line of goods in a delivery document.
type line struct {
	name, gtin string
	quantity   string // in pieces, unless kilograms is set
	kilograms  bool
	box        string
	packs      []string
	items      []string
}

// Buyer is the tax number of the company that Delivery is for.
const Buyer = "7700000005"

// Delivery returns a made-up delivery document: an УПД 5.03 in windows-1251, with Owner as the seller.
// It starts with sound lines, and each line after those has one fault. Days do not pass for its goods,
// so it has the same faults on any simulated day.
func Delivery() []byte {
	var table strings.Builder
	p := picker{}
	for i, l := range append(p.soundLines(), p.faultyLines()...) {
		l.write(&table, i+1)
	}
	text, err := charmap.Windows1251.NewEncoder().Bytes(fmt.Appendf(nil, `<?xml version="1.0" encoding="windows-1251"?>
<!-- Документ, товары и коды вымышлены. The document, its goods and its codes are made up. -->
<Файл ИдФайл="ON_NSCHFDOPPR_SVERKA_SAMPLE" ВерсФорм="5.03" ВерсПрог="sverka">
<Документ КНД="1115131" Функция="СЧФДОП">
<СвСчФакт НомерДок="41" ДатаДок="24.12.2026">
<СвПрод><ИдСв><СвЮЛУч НаимОрг="ООО &quot;Пример&quot;" ИННЮЛ="%s"/></ИдСв></СвПрод>
<СвПокуп><ИдСв><СвЮЛУч НаимОрг="ООО &quot;Магазин&quot;" ИННЮЛ="%s"/></ИдСв></СвПокуп>
</СвСчФакт>
<ТаблСчФакт>
%s</ТаблСчФакт>
</Документ>
</Файл>
`, Owner, Buyer, &table))
	if err != nil {
		panic(err) // The catalog has a character that windows-1251 lacks.
	}
	return text
}

// soundLines returns a plain line, and then sound lines that a check could wrongly call faulty.
func (p picker) soundLines() []line {
	soundBox := func(mixed bool) State {
		return p.take(func(s State) bool { return s.Sound() && s.level == 1 && s.lot.packSize == 0 && isMixed(s) == mixed })
	}
	box, mixed := soundBox(false), soundBox(true)
	block := p.take(func(s State) bool { return s.Sound() && s.PackageType == typeGroup && s.Parent == "" })

	cheese := p.soundItems(3, func(s State) bool { return s.lot.byWeight })
	byWeight := itemLine(cheese...)
	grams := 0
	for _, s := range cheese {
		grams += s.grams()
	}
	byWeight.quantity = fmt.Sprintf("%d.%03d", grams/1000, grams%1000)
	byWeight.kilograms = true

	bundles := itemLine(p.soundItems(2, func(s State) bool { return s.lot.pieces > 0 })...)
	bundles.quantity = strconv.Itoa(2 * Truth(bundles.items[0], 0).lot.pieces)
	counted := p.take(func(s State) bool {
		return s.Sound() && strings.HasPrefix(s.Code, "02") && s.lot.packSize == 0 && !isMixed(s)
	})

	water := p.take(func(s State) bool { return s.IsItem() && s.lot.untracked })
	return []line{
		itemLine(p.soundItems(4, func(s State) bool { return s.ProductGroup == "lp" })...),
		boxLine(box, Truth(box.Child[0], 0), boxSize),
		{name: block.ProductName, gtin: block.lot.gtin, quantity: strconv.Itoa(len(block.Child)), packs: []string{block.Code}},
		boxLine(mixed, Truth(mixed.Child[0], 0), boxSize/2),
		boxLine(mixed, Truth(mixed.Child[boxSize-1], 0), boxSize/2),
		byWeight,
		bundles,
		boxLine(counted, Truth(counted.Child[0], 0), boxSize),
		itemLine(p.soundItems(2, func(s State) bool { return isKeg(s.lot.kind) })...),
		{name: water.ProductName, gtin: water.GTIN, quantity: "48"},
	}
}

func (p picker) faultyLines() (lines []line) {
	for _, story := range []Story{
		Sold, SoldAtTill, WrittenOff, Lost, Reserved, Blocked, NotIntroduced,
		OtherOwner, Shipped, PartlySold, SoldTwice, OwnerHidden, NewStatus,
	} {
		faulty := p.take(func(s State) bool { return isLoose(s) && s.Story == story })
		sound := p.soundItems(2, func(s State) bool { return s.lot == faulty.lot })
		lines = append(lines, itemLine(append(sound, faulty)...))
	}
	// These faults are a whole lot's.
	for _, wanted := range []func(State) bool{
		func(s State) bool { return s.Story == PastDate && len(s.Expirations) == 0 },
		func(s State) bool { return s.Story == PastDate && s.ExpirationDate == "" },
		func(s State) bool { return s.Story == PastFirstDate },
		func(s State) bool { return s.Story == Uncertified },
		func(s State) bool { return s.Story == PartlyCertified },
		func(s State) bool { return s.Story == OwnerUntracked && s.Tracking == NotTracked },
	} {
		lines = append(lines, itemLine(p.take(func(s State) bool { return isLoose(s) && wanted(s) })))
	}
	for _, wanted := range []struct{ story, inside Story }{{inside: Sold}, {story: Unpacked}, {story: Unlisted}} {
		box := p.take(func(s State) bool {
			if s.level != 1 || s.lot.packSize != 0 || s.Story != wanted.story || s.Inside != wanted.inside {
				return false
			}
			return len(s.Child) == 0 || s.Story == 0 && !isMixed(s)
		})
		lines = append(lines, boxLine(box, box.lot.newItem("", 0), boxSize))
	}

	// These are faults of the document, or leave the registry without an answer.
	shoes := func() line {
		return itemLine(p.soundItems(2, func(s State) bool { return s.ProductGroup == "shoes" })...)
	}
	otherProduct, tooFew, repeated, rounded, inBrackets := shoes(), shoes(), shoes(), shoes(), shoes()
	otherProduct.name = lines[0].name
	otherProduct.gtin = lines[0].gtin
	tooFew.quantity = "400"
	repeated.items = append(repeated.items, repeated.items[0])
	rounded.items = []string{rounded.items[0], "1,04609E+29"}
	rounded.quantity = "1"
	inBrackets.items[0] = "(01)" + inBrackets.gtin + "(21)" + inBrackets.items[0][headLength:]

	unknown := p.take(func(s State) bool { return s.Story == Unknown && strings.HasPrefix(s.Code, "01") })
	n := itemNumber(unknown.Code, usualForm)
	return append(lines, otherProduct, tooFew, repeated, rounded, inBrackets,
		itemLine(consignmentOf(n, 0).lotOf(n).newItem(unknown.Code, 0)), itemLine(Truth(HiddenCode, 0)))
}

func isLoose(s State) bool { return s.IsItem() && s.Parent == "" }

func isMixed(box State) bool {
	return Truth(box.Child[0], 0).GTIN != Truth(box.Child[len(box.Child)-1], 0).GTIN
}

// itemLine returns a line with items of one product.
func itemLine(items ...State) line {
	l := line{name: items[0].ProductName, gtin: items[0].GTIN, quantity: strconv.Itoa(len(items))}
	for _, s := range items {
		l.items = append(l.items, s.Code)
	}
	return l
}

// boxLine returns a line with a box that holds so many of the item's product.
func boxLine(box, item State, quantity int) line {
	return line{name: item.ProductName, gtin: item.GTIN, quantity: strconv.Itoa(quantity), box: box.Code}
}

// A picker remembers the codes that are in the document already.
type picker map[string]bool

// take returns the first of the frozen goods that is as wanted, has a name, and is not in the document yet.
func (p picker) take(wanted func(State) bool) State {
	for s := range goodsFrom(firstFrozen, 0) {
		if s.ProductName != "-" && !p[s.Code] && wanted(s) {
			p[s.Code] = true
			for _, code := range s.Child {
				p[code] = true
			}
			return s
		}
	}
	panic("the simulator has no such goods")
}

// soundItems returns sound loose items of one lot.
func (p picker) soundItems(count int, wanted func(State) bool) []State {
	items := []State{p.take(func(s State) bool { return s.Sound() && isLoose(s) && wanted(s) })}
	for len(items) < count {
		items = append(items, p.take(func(s State) bool { return s.Sound() && isLoose(s) && s.lot == items[0].lot }))
	}
	return items
}

func (l line) write(w *strings.Builder, number int) {
	unit := `ОКЕИ_Тов="796" НаимЕдИзм="шт"`
	if l.kilograms {
		unit = `ОКЕИ_Тов="166" НаимЕдИзм="кг"`
	}
	attribute := ""
	if l.box != "" {
		attribute = ` ИдентТрансУпак="` + l.box + `"`
	} else if len(l.items)+len(l.packs) == 0 {
		attribute = ` КолВедМарк="` + l.quantity + `"`
	}
	fmt.Fprintf(w, "<СведТов НомСтр=\"%d\" НаимТов=\"%s\" %s КолТов=\"%s\">\n  <ДопСведТов ГТИН=\"%s\"><НомСредИдентТов%s>\n",
		number, l.name, unit, l.quantity, l.gtin, attribute)
	for _, code := range l.packs {
		fmt.Fprintf(w, "    <НомУпак>%s</НомУпак>\n", html.EscapeString(code))
	}
	for _, code := range l.items {
		fmt.Fprintf(w, "    <КИЗ>%s</КИЗ>\n", html.EscapeString(code))
	}
	w.WriteString("  </НомСредИдентТов></ДопСведТов>\n</СведТов>\n")
}
