package simulator

import (
	"fmt"
	"strings"
	"sync"
)

// A kind is a sort of goods whose codes have one shape and are packed in one way.
type kind struct {
	group        string
	groupID      int
	customsCode  string // tnVedEaes
	form         form
	serialLength int
	country      string // "" for Russia

	bundle    bool   // one code covers several things, which have no codes of their own
	pieces    int    // how many, if the registry says
	packType  string // GROUP or SET, if the items lie in packs inside their boxes
	packSize  int    // it must divide half a box
	neverBox  bool
	volume    int // of a keg, in millilitres
	dates     int // the number of shelf lives
	byWeight  bool
	tracking  Tracking
	untracked bool // the goods change hands by quantity, so their owner in the registry stays the producer

	// There is a product for each brand, name and variant. The number of variants must be even.
	brands          int
	names, variants string // separated by "|"
	products        []product
}

// A product is what a GTIN names.
type product struct {
	*kind
	name                      string
	gtin, packGTIN, boxGTIN   string
	price                     int // the highest retail price of tobacco, in kopecks
	producerINN, producerName string
	details                   string // the JSON fields that all its items share
	certificate               string // the JSON of a document in certDoc, with no status and no closing brace
}

const (
	milk    = "milk"
	beer    = "beer"
	tobacco = "tobacco"
	furs    = "furs"
)

var brands = strings.Fields(`Заречье Северянка Луговое Полесье Ладога Вершина Околица Рассвет Берегиня Таволга Медведица Причал`)

// kinds lists the kinds in the order in which consignments take them, again and again.
// It is built on first use, so that commands without the simulator start quickly.
var kinds = sync.OnceValue(func() []*kind {
	dairy := &kind{
		group: milk, groupID: 8, customsCode: "0401201100", serialLength: 6, dates: 1, tracking: Tracked, brands: 12,
		names:    "Молоко пастеризованное|Молоко топлёное|Кефир|Ряженка|Йогурт питьевой с черникой|Простокваша",
		variants: "2,5%, 450 г|2,5%, 930 г|3,2%, 450 г|3,2%, 930 г",
	}
	belarusDairy := &kind{
		group: milk, groupID: 8, customsCode: "0406105001", serialLength: 8, dates: 1, country: "БЕЛАРУСЬ", brands: 5,
		names: "Творог|Творог зернёный|Творожная масса с изюмом", variants: "5%, 180 г|5%, 350 г|9%, 180 г|9%, 350 г",
	}
	cheese := &kind{
		group:        milk,
		groupID:      8,
		customsCode:  "0406902300",
		serialLength: 6,
		dates:        2,
		byWeight:     true,
		tracking:     Tracked,
		brands:       8,
		names:        "Сыр Российский|Сыр Костромской|Сыр Голландский|Сыр Сливочный",
		variants:     "45%, весовой|50%, весовой",
	}
	bottledBeer := &kind{
		group: beer, groupID: 15, customsCode: "2203000100", serialLength: 7, dates: 1, brands: 10,
		names:    "Пиво светлое|Пиво тёмное|Пиво пшеничное нефильтрованное|Сидр яблочный",
		variants: "бутылка 0,45 л|банка 0,45 л|ПЭТ 0,9 л|ПЭТ 1,3 л",
	}
	kegs := &kind{
		group:        beer,
		groupID:      15,
		customsCode:  "2203001000",
		serialLength: 7,
		dates:        1,
		volume:       30_000,
		neverBox:     true,
		tracking:     Tracked,
		brands:       8,
		names:        "Пиво светлое|Пиво тёмное",
		variants:     "стальной кег 30 л|ПЭТ-кег 30 л",
	}
	clothes := &kind{
		group: "lp", groupID: 1, customsCode: "6201400000", serialLength: 13, brands: 10,
		names:    "Куртка утеплённая с капюшоном|Пальто шерстяное|Ветровка|Плащ|Жилет стёганый",
		variants: "размер 44|размер 46|размер 48|размер 50|размер 52|размер 54",
	}
	bedding := &kind{
		group: "lp", groupID: 1, customsCode: "6302210000", serialLength: 13, bundle: true, pieces: 4,
		tracking: Tracked, brands: 8,
		names: "Комплект постельного белья из бязи|Комплект постельного белья из сатина", variants: "полуторный|двуспальный",
	}
	towels := &kind{
		group: "lp", groupID: 1, customsCode: "6302600000", serialLength: 13, packType: typeSet, packSize: 2, brands: 6,
		names: "Полотенце махровое|Полотенце вафельное", variants: "50 на 90 см|70 на 140 см",
	}
	shoes := &kind{
		group: "shoes", groupID: 2, customsCode: "6403999600", serialLength: 13, country: "КИТАЙ", tracking: Tracked, brands: 10,
		names:    "Ботинки мужские|Туфли женские|Кроссовки|Сапоги зимние",
		variants: "размер 37|размер 38|размер 39|размер 40|размер 41|размер 42",
	}
	water := &kind{
		group: "water", groupID: 13, customsCode: "2201101100", serialLength: 13, dates: 1, packType: typeGroup, packSize: 5,
		tracking: NotTracked, untracked: true, brands: 8,
		names: "Вода питьевая негазированная|Вода минеральная газированная", variants: "0,33 л|0,5 л|1 л|1,5 л",
	}
	tableWater := &kind{
		group: "water", groupID: 13, customsCode: "2201900000", serialLength: 13, dates: 1, untracked: true, brands: 8,
		names: "Вода питьевая артезианская|Вода питьевая детская", variants: "3 л|5 л",
	}
	cigarettes := &kind{
		group:        tobacco,
		groupID:      3,
		customsCode:  "2402209000",
		form:         tobaccoForm,
		serialLength: 7,
		packType:     typeGroup,
		packSize:     10,
		brands:       12,
		names:        "Сигареты с фильтром|Сигареты тонкие",
		variants:     "красные|синие|серебряные|золотые",
	}
	cameras := &kind{
		group:        "electronics",
		groupID:      6,
		customsCode:  "9006590008",
		serialLength: 20,
		country:      "КИТАЙ",
		tracking:     Tracked,
		brands:       6,
		names:        "Фотокамера компактная|Фотокамера моментальной печати|Фотовспышка",
		variants:     "модель 100|модель 200|модель 300|модель 500",
	}
	furCoats := &kind{
		group: furs, groupID: 14, customsCode: "4303109010", form: furForm, neverBox: true, brands: 4,
		names: "Шуба из норки|Полушубок из овчины", variants: "размер 44|размер 46|размер 48|размер 50",
	}
	all := []*kind{
		dairy, bottledBeer, clothes, cigarettes, shoes, cameras, belarusDairy, kegs, water, furCoats,
		cheese, towels, bedding, dairy, clothes, bottledBeer, cigarettes, dairy, shoes, tableWater,
	}
	count := 0
	for _, k := range all {
		if k.products == nil {
			k.addProducts(count)
			count += len(k.products)
		}
	}
	return all
})

// addProducts makes the products of the kind, and numbers them from first.
func (k *kind) addProducts(first int) {
	for b, brand := range brands[:k.brands] {
		for name := range strings.SplitSeq(k.names, "|") {
			for variant := range strings.SplitSeq(k.variants, "|") {
				number := first + len(k.products)
				gtin := func(indicator int) string {
					return withCheckDigit(fmt.Appendf(nil, "%d%s1%04d", indicator, company, number))
				}
				p := product{
					kind:         k,
					name:         fmt.Sprintf("%s «%s», %s", name, brand, variant),
					gtin:         gtin(0),
					packGTIN:     gtin(1),
					boxGTIN:      gtin(2),
					producerINN:  fmt.Sprintf("770001%02d%02d", k.groupID, b),
					producerName: `ООО \"Комбинат ` + brand + `\"`,
				}
				if number%100 == 99 {
					p.name = "-" // The registry does not know the name.
				}
				if k.group == tobacco {
					p.price = 15_000 + number%20*500
				}
				p.details = p.describe(brand)
				p.certificate = fmt.Sprintf(
					`{"type":"CONFORMITY_DECLARATION","number":"ЕАЭС N RU Д-RU.РА01.В.%05d/24","date":"2024-%02d-%02dT00:00:00.000Z"`,
					10_000+number/4*37, 1+number/4%12, 1+number/4%28)
				k.products = append(k.products, p)
			}
		}
	}
}

// describe returns the JSON fields that depend only on the product.
func (p *product) describe(brand string) string {
	country := "РОССИЯ"
	emission := "LOCAL"
	if p.country != "" {
		country = p.country
		emission = "FOREIGN"
	}
	return fmt.Sprintf(`,"brand":"%s","tnVedEaes":"%s","tnVedEaesGroup":"%.4[2]s",`+
		`"country":"%s","emissionType":"%s","producerInn":"%s","producerName":"%s"`,
		brand, p.customsCode, country, emission, p.producerINN, p.producerName)
}
