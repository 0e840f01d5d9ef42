package web_test

import (
	"fmt"
	"html"
	"strings"
	"time"

	"sverka/internal/code/cis"
	"sverka/internal/simulator"
)

const (
	customer = "7700000077"
	// scannersPace is the time between two scans of a quick clerk.
	scannersPace = 200 * time.Millisecond
)

// looseItems returns items in no box that have the story.
func looseItems(story simulator.Story, n int) (codes []string) {
	for s := range simulator.Goods(0) {
		if s.IsItem() && s.Story == story && s.Parent == "" && strings.HasPrefix(s.Code, "01") {
			codes = append(codes, s.Code)
		}
		if len(codes) == n {
			break
		}
	}
	return codes
}

// blindBox returns a box whose contents the registry does not list, and sound items of one product that are in it.
func blindBox(n int) (box string, items []string) {
	inside := map[string][]string{}
	for s := range simulator.Goods(0) {
		if !s.IsItem() || !s.Sound() || len(s.Parent) != 18 || !strings.HasPrefix(s.Code, "01") {
			continue
		}
		key := s.Parent + cis.GTIN(s.Code)
		inside[key] = append(inside[key], s.Code)
		if len(inside[key]) == n && simulator.Truth(s.Parent, 0).Story == simulator.Unlisted {
			return s.Parent, inside[key]
		}
	}
	return "", nil
}

func itemsLine(codes ...string) string {
	var elements strings.Builder
	for _, code := range codes {
		elements.WriteString("<КИЗ>" + html.EscapeString(code) + "</КИЗ>")
	}
	return fmt.Sprintf(`КолТов="%d"><ДопСведТов><НомСредИдентТов>%s</НомСредИдентТов>`, len(codes), &elements)
}

// boxLine returns a line of so many items of the same product as the example.
func boxLine(box, example string, items int) string {
	return fmt.Sprintf(`КолТов="%d"><ДопСведТов ГТИН="%s"><НомСредИдентТов ИдентТрансУпак="%s"/>`, items, cis.GTIN(example), box)
}

// documentOf returns a delivery document with lines from itemsLine and boxLine.
func documentOf(number, seller, buyer string, lines ...string) []byte {
	var table strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&table, `<СведТов НомСтр="%d" НаимТов="Товар %[1]d" %s</ДопСведТов></СведТов>`, i+1, line)
	}
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="utf-8"?><Файл ВерсФорм="5.03"><Документ>
<СвСчФакт НомерДок="%s" ДатаДок="24.12.2026"><СвПрод><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПрод>
<СвПокуп><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПокуп></СвСчФакт><ТаблСчФакт>%s</ТаблСчФакт></Документ></Файл>`, number, seller, buyer, &table)
}

// scanAtPace scans without waiting for the answers.
func (v *visit) scanAtPace(codes ...string) {
	v.Helper()
	pace := time.NewTicker(scannersPace)
	defer pace.Stop()
	for i, code := range codes {
		if i > 0 {
			<-pace.C
		}
		v.scan(code)
	}
}

// hasScanned waits for the totals of a delivery with no extra goods.
func (v *visit) hasScanned(scanned, listed int) {
	v.Helper()
	v.shows("#scan-progress", v.say("receive.summary", fmt.Sprint(scanned), fmt.Sprint(listed), fmt.Sprint(listed-scanned), "0"))
}
