package field

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
)

// PartialSale counts the units of a keg or pack that is sold by parts. Each count is a
// decimal number, or "" if the registry gave none.
type PartialSale struct{ Total, Sold, Rest string }

// SaleKeys are the keys of a PartialSale in sverka's JSON, in the order of its members.
var SaleKeys = [3]string{"inner_unit_count", "sold_unit_count", "rest"}

// Sale returns a field's value.
func (s *State) Sale(f Counts) PartialSale { return parseSale(s.Format(f.Field)) }

// parseSale reads what PartialSale.String wrote.
func parseSale(value string) PartialSale {
	total, others, _ := strings.Cut(value, "/")
	sold, rest, _ := strings.Cut(others, "/")
	return PartialSale{total, sold, rest}
}

// String returns the counts as a State holds them: "15/14/1", or "" if there are none. Stored hashes depend on it.
func (p PartialSale) String() string {
	if p == (PartialSale{}) {
		return ""
	}
	return p.Total + "/" + p.Sold + "/" + p.Rest
}

// Shown returns the sold, the total and the rest, in the order of a sentence, with "?" for a missing count.
func (p PartialSale) Shown() []string {
	return []string{cmp.Or(p.Sold, "?"), cmp.Or(p.Total, "?"), cmp.Or(p.Rest, "?")}
}

// PartlySold reports whether some of the code's units have been sold. If the registry
// does not say how many, it reports whether fewer are left than there were.
func (s *State) PartlySold() bool { return showsSale(s.Format(PartialSaleInfo.Field)) }

func showsSale(value string) bool {
	sale := parseSale(value)
	if sale.Sold != "" {
		return number(sale.Sold) > 0
	}
	return sale.Rest != "" && number(sale.Rest) < number(sale.Total)
}

// number returns 0 for a count that is missing.
func number(count string) float64 {
	n, _ := strconv.ParseFloat(count, 64)
	return n
}

// decodeSale reads the registry's object, or sverka's own. Like the decoders in lenient.go, it accepts any value.
func decodeSale(d *jx.Decoder) (string, error) {
	if d.Next() != jx.Object {
		return "", d.Skip()
	}
	var theirs, ours PartialSale
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		var count *string
		switch string(key) {
		case "innerUnitCount":
			count = &theirs.Total
		case "soldUnitCount":
			count = &theirs.Sold
		case "rest":
			count = &theirs.Rest
		case SaleKeys[0]:
			count = &ours.Total
		case SaleKeys[1]:
			count = &ours.Sold
		default:
			return d.Skip()
		}
		text, err := decodeScalar(d)
		*count = plainNumber(text)
		return err
	})
	return PartialSale{cmp.Or(theirs.Total, ours.Total), cmp.Or(theirs.Sold, ours.Sold), theirs.Rest}.String(), err
}

func encodeSale(e *jx.Encoder, sale PartialSale) {
	e.ObjStart()
	for i, count := range []string{sale.Total, sale.Sold, sale.Rest} {
		e.FieldStart(SaleKeys[i])
		e.RawStr(cmp.Or(count, "null"))
	}
	e.ObjEnd()
}
