package api

import (
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"

	"sverka/internal/postgres/storable"
)

// item is one element of a look-up's reply. Its strings point into the reply's
// buffer, which is reused: whatever outlives the look-up must be copied.
type item struct {
	requested, cis          string
	productGroup            string
	errorCode, errorMessage string
	state                   State
	oddField                string     // a field that decides the answer and could not be read
	info                    jx.Decoder // stopped before cisInfo, for the few items that are kept whole
}

// errOddType is returned for valid JSON of the wrong type, once it is skipped.
// Unlike broken syntax, it harms only its own item.
var errOddType = errors.New("unexpected type")

func (it *item) decode(d *jx.Decoder) error {
	if d.Next() != jx.Object {
		return d.Skip()
	}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "cisInfo":
			return it.decodeInfo(d)
		case "errorCode":
			it.errorCode, err = decodeText(d)
		case "errorMessage":
			it.errorMessage, err = decodeOptionalText(d)
		default:
			return d.Skip()
		}
		return it.noteOdd(key, err)
	})
}

func (it *item) decodeInfo(d *jx.Decoder) error {
	if d.Next() != jx.Object {
		return d.Skip()
	}
	it.info, it.state = *d, State{}
	s := &it.state
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "requestedCis":
			it.requested, err = decodeOptionalText(d)
		case "cis":
			it.cis, err = decodeOptionalText(d)
		case "productGroup":
			it.productGroup, err = decodeOptionalText(d)
		case "gtin":
			s.GTIN, err = decodeOptionalText(d)
		case "status":
			s.Status, err = decodeText(d)
		case "statusEx":
			s.StatusEx, err = decodeText(d)
		case "ownerInn":
			s.OwnerINN, err = decodeText(d)
		case "ogvs":
			s.OGVs, err = decodeList(d)
		case "parent":
			s.Parent, err = decodeText(d)
		case "child":
			s.Child, err = decodeList(d)
		case "expirationDate":
			s.ExpirationDate, err = decodeText(d)
		case "withdrawReason":
			s.WithdrawReason, err = decodeText(d)
		case "markWithdraw":
			s.MarkWithdraw, err = decodeFlag(d)
		default:
			return d.Skip()
		}
		return it.noteOdd(key, err)
	})
}

func (it *item) noteOdd(key []byte, err error) error {
	if errors.Is(err, errOddType) {
		it.oddField = string(key)
		return nil
	}
	return err
}

// decodeText reads a string or a whole number, and every spelling of nothing as "".
func decodeText(d *jx.Decoder) (string, error) {
	if d.Next() == jx.String {
		b, err := d.StrBytes()
		if string(b) == "EMPTY" {
			return "", err
		}
		return storable.Text(borrow(b)), err
	}
	raw, err := d.Raw()
	if err != nil {
		return "", err
	}
	switch text := strings.TrimSpace(borrow(raw)); {
	case text == "null", text == "false", isEmptyContainer(text):
		return "", nil
	case strings.Trim(text, "0123456789") == "":
		return text, nil // jsonb may respell other numbers, which would change the hash
	default:
		return "", errOddType
	}
}

func isEmptyContainer(json string) bool {
	return (json[0] == '[' || json[0] == '{') && strings.TrimSpace(json[1:len(json)-1]) == ""
}

// decodeOptionalText is for fields whose odd type should not fail the item.
func decodeOptionalText(d *jx.Decoder) (string, error) {
	text, err := decodeText(d)
	if errors.Is(err, errOddType) {
		return "", nil
	}
	return text, err
}

func decodeFlag(d *jx.Decoder) (bool, error) {
	if d.Next() == jx.Bool {
		return d.Bool()
	}
	switch text, err := decodeText(d); text {
	case "true", "1":
		return true, err
	case "false", "0", "":
		return false, err
	default:
		return false, errOddType
	}
}

// decodeList reads a sorted list, and takes a lone value for a list of one.
func decodeList(d *jx.Decoder) ([]string, error) {
	var list []string
	var odd error
	add := func(d *jx.Decoder) error {
		text, err := decodeText(d)
		if errors.Is(err, errOddType) {
			odd = err
			return nil
		}
		if text != "" {
			list = append(list, text)
		}
		return err
	}
	var err error
	if d.Next() == jx.Array {
		err = d.Arr(add)
	} else {
		err = add(d)
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(list)
	return list, odd
}

// borrow makes a string that is good for as long as b is left alone.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
