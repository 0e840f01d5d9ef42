package simulator

import (
	"math/rand/v2"

	"github.com/go-faster/jx"
)

// untracked brings an item to the registry's usual size of about 1 kB.
const untracked = `,"productName":"Куртка утеплённая с капюшоном, тёмно-синяя","brand":"Пример"` +
	`,"productGroup":"` + productGroup + `","productGroupId":1,"tnVedEaes":"6201400000","tnVedEaesGroup":"6201"` +
	`,"producedDate":"2026-03-01T00:00:00.000Z","emissionDate":"2026-03-02T08:15:10.120Z"` +
	`,"applicationDate":"2026-03-04T10:02:44.000Z","introducedDate":"2026-03-09T11:40:00.000Z"` +
	`,"emissionType":"LOCAL","producerInn":"` + producer + `","producerName":"ООО \"Фабрика\""` +
	`,"batchNumber":"2026-03-A17","prVetDocument":null,"maxRetailPrice":null` +
	`,"certDoc":[{"type":"CONFORMITY_DECLARATION","number":"ЕАЭС N RU Д-RU.РА01.В.00001/26","date":"2026-01-15"}]`

// itemWriter spells the items of a reply. As the registry does, it varies
// what means nothing: how an empty field looks, and the order of lists.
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
	w.RawStr(`,"gtin":"","productGroup":null,"generalPackageType":null},"errorMessage":"КМ/КИ не найден","errorCode":"404"}`)
}

func (w *itemWriter) found(code string, s State) {
	w.open(code)
	if s.Status != unpacked {
		w.cis()
	}
	w.RawStr(`,"gtin":`)
	w.Str(gtinOf(code))
	w.RawStr(untracked)
	if len(s.Child) > 0 || s.Status == unpacked {
		w.RawStr(`,"generalPackageType":"BOX"`)
	} else {
		w.RawStr(`,"generalPackageType":"UNIT"`)
	}
	w.text(`,"ownerInn":`, s.OwnerINN)
	w.text(`,"ownerName":`, ownerName(s.OwnerINN))
	w.text(`,"status":`, s.Status)
	if s.StatusEx == "" {
		w.nothing(`,"statusEx":`, `"EMPTY"`)
	} else {
		w.text(`,"statusEx":`, s.StatusEx)
	}
	w.text(`,"parent":`, s.Parent)
	w.text(`,"expirationDate":`, s.ExpirationDate)
	w.text(`,"withdrawReason":`, s.WithdrawReason)
	w.nothing(`,"markWithdraw":`, "false")
	if s.Blocked {
		w.RawStr(`,"ogvs":["RPN"]`)
	} else {
		w.nothing(`,"ogvs":`, "[]")
	}
	w.list(`,"child":`, s.Child)
	w.RawStr("}}")
}

func ownerName(inn string) string {
	switch inn {
	case "":
		return ""
	case producer:
		return `ООО \"Фабрика\"`
	case buyer:
		return `ООО \"Покупатель\"`
	default:
		return `ООО \"Пример\"`
	}
}

// text writes a value that needs no escaping.
func (w *itemWriter) text(key, value string) {
	if value == "" {
		w.nothing(key, `""`)
		return
	}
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
