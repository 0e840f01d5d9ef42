package apitest

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"strings"

	"sverka/internal/files"
	"sverka/internal/simulator"
)

// SmallDelivery returns a delivery document of six lines. On day 0 they are: 4 sound items; a sound box of 20;
// 2 sound items and a sold one; a blocked item and another company's; a shipped item where 2 are declared;
// and a line that is accounted for by quantity.
func SmallDelivery() []byte {
	used := map[string]bool{}
	items := func(stories ...simulator.Story) (elements string) {
		for _, story := range stories {
			code := simulator.Find(0, func(s simulator.State) bool {
				return s.IsItem() && s.Story == story && s.Parent == "" && !used[s.Code]
			}).Code
			used[code] = true
			elements += "<КИЗ>" + html.EscapeString(code) + "</КИЗ>"
		}
		return elements
	}
	box := simulator.Find(0, func(s simulator.State) bool { return s.Sound() && len(s.Child) == 20 && len(s.Code) == 18 })

	var table strings.Builder
	for i, line := range []struct {
		quantity          int
		attribute, inside string
	}{
		{4, "", items(0, 0, 0, 0)},
		{20, ` ИдентТрансУпак="` + box.Code + `"`, ""},
		{3, "", items(0, 0, simulator.Sold)},
		{2, "", items(simulator.Blocked, simulator.OtherOwner)},
		{2, "", items(simulator.Shipped)},
		{48, ` КолВедМарк="48"`, ""},
	} {
		fmt.Fprintf(&table, `<СведТов НомСтр="%d" НаимТов="Товар %[1]d" КолТов="%d"><ДопСведТов><НомСредИдентТов%s>%s</НомСредИдентТов></ДопСведТов></СведТов>`,
			i+1, line.quantity, line.attribute, line.inside)
	}
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="utf-8"?><Файл ВерсФорм="5.03"><Документ>
<СвСчФакт НомерДок="41" ДатаДок="24.12.2026"><СвПрод><ИдСв><СвЮЛУч ИННЮЛ="%s"/></ИдСв></СвПрод></СвСчФакт>
<ТаблСчФакт>%s</ТаблСчФакт></Документ></Файл>`, simulator.Owner, &table)
}

// CodesOf returns the codes that a file names, in their order.
func CodesOf(file []byte) (codes []string) {
	for entry, err := range files.Read(context.Background(), bytes.NewReader(file), files.Options{}) {
		if err != nil {
			panic(err)
		}
		codes = append(codes, entry.Code.CIS)
	}
	return codes
}
