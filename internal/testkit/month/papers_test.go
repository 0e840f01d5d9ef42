package month_test

import (
	"fmt"
	"time"
)

// A paper is a delivery document (УПД), or a bare list of codes if it has no seller.
type paper struct {
	number        string
	date          time.Time
	seller, buyer *company
	goods         []*thing
}

// unnumbered stands for the number of a bare list.
const unnumbered = "a list"

func (w *world) newPaper(seller, buyer *company, goods []*thing) *paper {
	w.papers++
	return &paper{number: fmt.Sprint("УПД-", w.papers), date: w.now, seller: seller, buyer: buyer, goods: goods}
}

func bareList(goods ...*thing) *paper { return &paper{number: unnumbered, goods: goods} }

// write saves the paper, with a line for each product, and returns the file's path.
func (w *world) write(p *paper) string {
	if p.seller == nil {
		return w.file("list.txt", codesOf(p.goods)...)
	}
	lines := []string{fmt.Sprintf(`<?xml version="1.0" encoding="utf-8"?><Файл ВерсФорм="5.03"><Документ>
<СвСчФакт НомерДок="%s" ДатаДок="%s">
<СвПрод><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПрод><СвПокуп><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПокуп>
</СвСчФакт><ТаблСчФакт>`, p.number, p.date.Format("02.01.2006"), p.seller.inn, p.buyer.inn)}
	for _, product := range []*product{shoes, jackets, milk, water} {
		if count, marks := p.marksOf(product); count > 0 {
			lines = append(lines, fmt.Sprintf(
				`<СведТов НомСтр="%d" НаимТов="%s" ОКЕИ_Тов="796" КолТов="%d"><ДопСведТов ГТИН="%s">%s</ДопСведТов></СведТов>`,
				len(lines), product.name, count, product.gtin, marks))
		}
	}
	return w.file("upd.xml", append(lines, "</ТаблСчФакт></Документ></Файл>")...)
}

// marksOf returns how many items of a product the paper has, and the elements that name them.
func (p *paper) marksOf(product *product) (count int, marks string) {
	for _, t := range p.goods {
		switch {
		case t.product != product:
		case t.isBox:
			count += len(t.contents)
			marks += `<НомСредИдентТов ИдентТрансУпак="` + t.code + `"/>`
		default:
			count++
			marks += "<НомСредИдентТов><КИЗ>" + t.code + "</КИЗ></НомСредИдентТов>"
		}
	}
	if product.byQuantity {
		marks = fmt.Sprintf(`<НомСредИдентТов КолВедМарк="%d"/>`, count)
	}
	return count, marks
}

// signing returns the act of signing for the goods, as they are packed now. Only then does the registry learn of their new owner.
func (w *world) signing(buyer *company, goods ...*thing) func() {
	all := withContents(goods)
	return func() {
		for _, t := range goods {
			w.registry.handOver(t, buyer)
		}
		for _, t := range all {
			t.owner = buyer
			t.isUnderWay = false
		}
	}
}
