package simulator

import (
	"math/rand/v2"
	"strconv"

	"github.com/go-faster/jx"
)

// itemWriter spells the items of a reply. As the registry does, it varies
// what means nothing: how an empty field looks, whether a number is quoted, and the order of lists.
type itemWriter struct {
	jx.Writer
	dice *rand.Rand
	code []byte // of the open item, as a JSON string
}

func (w *itemWriter) start(dice *rand.Rand) {
	w.dice = dice
	w.Reset()
	w.ArrStart()
}

func (w *itemWriter) open(code string) {
	if len(w.Buf) > len("[") {
		w.Comma()
	}
	w.RawStr(`{"cisInfo":{"requestedCis":`)
	start := len(w.Buf)
	w.Str(code)
	w.code = w.Buf[start:]
}

func (w *itemWriter) cis() {
	w.RawStr(`,"cis":`)
	w.Raw(w.code)
}

func (w *itemWriter) timedOut(code string) {
	w.open(code)
	w.RawStr(`},"errorMessage":"Отсутствует ответ системы","errorCode":"504"}`)
}

func (w *itemWriter) forbidden(code string) {
	w.open(code)
	w.RawStr(`},"errorMessage":"` + noContract + `","errorCode":"403"}`)
}

func (w *itemWriter) unknown(code string) {
	w.open(code)
	w.cis()
	w.RawStr(`,"gtin":"","productGroup":null,"generalPackageType":null},` +
		`"errorMessage":"КМ/КИ не найден","errorCode":"404"}`)
}

func (w *itemWriter) wrongPrice(code string) {
	w.open(code)
	w.cis()
	w.RawStr(`,"gtin":"","packageType":null},` +
		`"errorMessage":"МРЦ в ГИС отличается от МРЦ указанного в запросе КМ","errorCode":"701"}`)
}

// foundWithTwin writes the item, and for one tobacco pack in 50 a second item before or after it.
func (w *itemWriter) foundWithTwin(code string, s *State) {
	switch {
	case s.lot.form != tobaccoForm || !s.IsItem() || s.seed>>24%50 != 0:
		w.found(code, s)
	case w.dice.IntN(2) == 0:
		w.found(code, s)
		w.twin(code, s)
	default:
		w.twin(code, s)
		w.found(code, s)
	}
}

// twin writes an item that is not about the tobacco pack: an error, or a box whose code starts like the pack's.
func (w *itemWriter) twin(code string, s *State) {
	if s.seed>>32%2 == 0 {
		w.unknown(code)
		return
	}
	w.open(code)
	w.RawStr(`,"cis":`)
	w.Str(s.Code + spellPrice(s.lot.price) + "0")
	w.RawStr(`,"productGroup":"tobacco","generalPackageType":"BOX","status":"INTRODUCED","ownerInn":"` + Owner + `"}}`)
}

func (w *itemWriter) found(code string, s *State) {
	w.open(code)
	if s.Code != code { // It was asked for with its price.
		w.RawStr(`,"cis":`)
		w.Str(s.Code)
	} else if s.Status != disbanded {
		w.cis()
	}
	w.quoted(`,"gtin":`, s.GTIN)
	w.quoted(`,"productGroup":`, s.ProductGroup)
	w.number(`,"productGroupId":`, s.lot.groupID)
	w.packageType(s)
	if s.level == 0 {
		w.product(s)
	}
	w.dates(s)
	w.trackedFields(s)
	w.RawStr("}}")
}

// packageType writes generalPackageType, the deprecated packageType, or both. It is the same for all of a lot.
func (w *itemWriter) packageType(s *State) {
	general := s.PackageType
	deprecated := s.PackageType
	style := s.lot.seed >> 44 % 16
	switch s.PackageType {
	case typeGroup:
		deprecated = "LEVEL1"
	case typeBox:
		deprecated = "LEVEL" + strconv.Itoa(s.level+int(s.lot.seed>>50%4))
	}
	if style == 0 && general == typeBox {
		general = deprecated
	}
	if style != 1 {
		w.quoted(`,"generalPackageType":`, general)
	}
	if style < 12 {
		w.quoted(`,"packageType":`, deprecated)
	}
}

// product writes the fields that boxes and pallets lack.
func (w *itemWriter) product(s *State) {
	l := s.lot
	w.quoted(`,"productName":`, s.ProductName)
	w.RawStr(l.details)
	w.certificates(s)
	if l.pieces > 0 {
		w.number(`,"quantityInPack":`, l.pieces)
	}
	w.RawStr(`,"batchNumber":"25-`)
	w.Buf = append(appendDigits(w.Buf, int(l.seed>>20%1e6), 6), '"')
	if l.group == milk {
		w.RawStr(`,"prVetDocument":"`)
		w.Buf = append(appendUUID(w.Buf, l.seed), '"')
	}
	if l.byWeight {
		w.RawStr(`,"isVarQuantity":true`)
		w.number(`,"productWeightGr":`, s.grams())
	}
	if s.price > 0 {
		w.number(`,"maxRetailPrice":`, s.price)
	}
}

// grams returns the weight of an item that is sold by weight.
func (s *State) grams() int { return 300 + int(s.seed>>36%400) }

func appendUUID(text []byte, seed uint64) []byte {
	for i := range 32 {
		if i == 8 || i == 12 || i == 16 || i == 20 {
			text = append(text, '-')
		}
		if i%16 == 0 {
			seed = mix(seed)
		}
		text = append(text, "0123456789abcdef"[seed>>(i%16*4)&15])
	}
	return text
}

// dates writes when the code was issued, printed and put into circulation. No two codes have quite the same times.
func (w *itemWriter) dates(s *State) {
	started := s.lot.started()
	jitter := int64(s.seed >> 48)
	w.time(`,"emissionDate":`, started-3*oneDay+jitter)
	if s.Status == emitted {
		return
	}
	if s.level == 0 {
		w.time(`,"producedDate":`, s.produced)
		w.time(`,"applicationDate":`, s.produced+jitter)
	}
	if s.Story&NotIntroduced == 0 {
		w.time(`,"introducedDate":`, started+oneDay+jitter/8)
	}
}

func (w *itemWriter) trackedFields(s *State) {
	if s.Story&OwnerHidden == 0 {
		w.text(`,"ownerInn":`, s.OwnerINN)
		w.text(`,"ownerName":`, s.ownerName())
	}
	w.text(`,"status":`, s.Status)
	if s.StatusEx == "" {
		w.nothing(`,"statusEx":`, `"EMPTY"`)
	} else {
		w.text(`,"statusEx":`, s.StatusEx)
	}
	if s.Parent == "" {
		w.nothing(`,"parent":`, `""`)
	} else {
		w.RawStr(`,"parent":`)
		w.Str(s.Parent)
	}
	w.text(`,"expirationDate":`, s.ExpirationDate)
	w.expirations(s.Expirations)
	w.text(`,"withdrawReason":`, s.WithdrawReason)
	w.flag(`,"markWithdraw":`, s.MarkWithdraw)
	w.flag(`,"isMultipleSales":`, s.MultipleSales)
	if s.Tracking != "" {
		w.RawStr(`,"isTracking":`)
		w.RawStr(string(s.Tracking))
	}
	if sale := s.PartialSale; sale.Units > 0 {
		w.number(`,"partialSaleInfo":{"innerUnitCount":`, sale.Units)
		w.number(`,"soldUnitCount":`, sale.Sold)
		w.number(`,"rest":`, sale.Units-sale.Sold)
		w.RawStr(`,"correctRest":true}`)
	}
	w.list(`,"ogvs":`, s.OGVs)
	w.list(`,"child":`, s.Child)
}

func (w *itemWriter) expirations(dates []string) {
	conditions := [...]string{
		`,"storageConditionId":1,"storageConditionName":"при температуре от 2 до 6 °C"}`,
		`,"storageConditionId":2,"storageConditionName":"при температуре от -4 до 0 °C"}`,
	}
	if len(dates) == 0 {
		return
	}
	first := w.dice.IntN(2)
	w.quoted(`,"expirations":[{"expirationStorageDate":`, dates[first])
	w.RawStr(conditions[first])
	w.quoted(`,{"expirationStorageDate":`, dates[1-first])
	w.RawStr(conditions[1-first])
	w.ArrEnd()
}

func (s *State) ownerName() string {
	switch s.OwnerINN {
	case "":
		return ""
	case Owner:
		return `ООО \"Пример\"`
	case buyer:
		return `ООО \"Покупатель\"`
	default:
		return s.lot.producerName
	}
}

func (w *itemWriter) time(key string, ms int64) {
	w.Buf = append(append(w.Buf, key...), '"')
	w.Buf = append(appendTime(w.Buf, ms), '"')
}

// number writes one number in eight in quotes.
func (w *itemWriter) number(key string, n int) {
	if w.dice.IntN(8) == 0 {
		w.quoted(key, strconv.Itoa(n))
		return
	}
	w.RawStr(key)
	w.Int(n)
}

func (w *itemWriter) flag(key string, set bool) {
	if !set {
		w.nothing(key, "false")
		return
	}
	w.RawStr(key)
	w.True()
}

// text writes a value in quotes, and an empty value in any of its spellings.
func (w *itemWriter) text(key, value string) {
	if value == "" {
		w.nothing(key, `""`)
		return
	}
	w.quoted(key, value)
}

// quoted writes a value that needs no escaping.
func (w *itemWriter) quoted(key, value string) {
	w.Buf = append(append(w.Buf, key...), '"')
	w.Buf = append(append(w.Buf, value...), '"')
}

func (w *itemWriter) list(key string, codes []string) {
	if len(codes) == 0 {
		w.nothing(key, "[]")
		return
	}
	shuffle(w.dice, codes)
	w.RawStr(key)
	w.ArrStart()
	for i, code := range codes {
		if i > 0 {
			w.Comma()
		}
		w.Str(code)
	}
	w.ArrEnd()
}

// nothing writes a field as empty, as null or not at all.
func (w *itemWriter) nothing(key, empty string) {
	spellings := [...]string{empty, empty, "null", ""}
	if value := spellings[w.dice.IntN(len(spellings))]; value != "" {
		w.Buf = append(append(w.Buf, key...), value...)
	}
}
