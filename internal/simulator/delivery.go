package simulator

import (
	"fmt"
	"html"
	"strings"
)

// Delivery returns a made-up delivery document (УПД 5.03) whose lines, as things are today and
// were yesterday, are a sound one, a box, one of each usual fault, and one accounted for by quantity.
func (s *Simulator) Delivery() []byte {
	day := s.today()
	sound := func(t State) bool {
		return t.Status == introduced && t.OwnerINN == Owner && !t.Blocked && t.StatusEx == "" && t.ExpirationDate != expirations[0]
	}
	next := 0
	items := func(count int, wanted func(State) bool) (elements string) {
		for ; count > 0; next++ {
			if t := Truth(Code(next), day); t.Parent == "" && wanted(t) && wanted(Truth(Code(next), max(0, day-1))) {
				elements, count = elements+"<КИЗ>"+html.EscapeString(Code(next))+"</КИЗ>", count-1
			}
		}
		return elements
	}
	box := 0
	for !sound(Truth(Code(box*codesPerBox), day)) || Truth(Box(box), day).Status == unpacked {
		box++
	}

	var table strings.Builder
	for i, line := range []struct {
		name              string
		quantity          int
		attribute, inside string
	}{
		{"Куртка утеплённая, размер 48", 4, "", items(4, sound)},
		{"Куртка утеплённая, размер 50, короб", codesPerBox / boxedEvery, ` ИдентТрансУпак="` + Box(box) + `"`, ""},
		{"Куртка утеплённая, размер 52", 3, "", items(2, sound) + items(1, func(t State) bool { return t.Status == "RETIRED" && t.OwnerINN == Owner })},
		{"Куртка утеплённая, размер 54", 2, "", items(1, func(t State) bool { return t.Blocked }) + items(1, func(t State) bool { return t.OwnerINN == buyer })},
		{"Куртка утеплённая, размер 56", 2, "", items(1, func(t State) bool { return t.StatusEx != "" })},
		{"Вода питьевая, 0,5 л", 48, ` КолВедМарк="48"`, ""},
	} {
		fmt.Fprintf(&table, `<СведТов НомСтр="%d" НаимТов="%s" КолТов="%d"><ДопСведТов><НомСредИдентТов%s>%s</НомСредИдентТов></ДопСведТов></СведТов>`+"\n",
			i+1, line.name, line.quantity, line.attribute, line.inside)
	}
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="utf-8"?>
<Файл ВерсФорм="5.03"><Документ>
<СвСчФакт НомерДок="41" ДатаДок="24.12.2026"><СвПрод><ИдСв><СвЮЛУч НаимОрг="ООО Пример" ИННЮЛ="%s"/></ИдСв></СвПрод></СвСчФакт>
<ТаблСчФакт>
%s</ТаблСчФакт>
</Документ></Файл>
`, Owner, &table)
}
