package api

import (
	"errors"

	"sverka/internal/code/field"

	"github.com/go-faster/jx"
)

// item is one element of a look-up's reply. Its strings point into the reply's
// buffer, which is reused: whatever outlives the look-up must be copied.
type item struct {
	requested, cis          string
	productGroup            string
	errorCode, errorMessage string
	state                   field.State
	wrongTypeKey            string     // a key that decides the answer, and whose value could not be read
	info                    jx.Decoder // positioned at the start of cisInfo, to pack it if the answer has changed
}

func (it *item) decode(d *jx.Decoder) error {
	if d.Next() != jx.Object {
		return d.Skip()
	}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "cisInfo":
			return it.decodeInfo(d)
		case "errorCode":
			it.errorCode, err = field.DecodeText(d)
		case "errorMessage":
			it.errorMessage, err = decodeOptionalText(d)
		default:
			return d.Skip()
		}
		return it.noteWrongType(key, err)
	})
}

func (it *item) decodeInfo(d *jx.Decoder) error {
	if d.Next() != jx.Object {
		return d.Skip()
	}
	it.info = *d
	it.state = field.State{}
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "requestedCis":
			it.requested, err = decodeOptionalText(d)
		case "cis":
			it.cis, err = decodeOptionalText(d)
		case "productGroup":
			it.productGroup, err = decodeOptionalText(d)
		default:
			f := field.ByKey(key)
			if f == nil || !f.Tracked() {
				return d.Skip()
			}
			err = it.state.Decode(d, f)
		}
		return it.noteWrongType(key, err)
	})
}

// noteWrongType makes a value of a wrong type fail only its own item, and not the whole reply.
func (it *item) noteWrongType(key []byte, err error) error {
	if errors.Is(err, field.ErrWrongType) {
		it.wrongTypeKey = string(key)
		return nil
	}
	return err
}

// decodeOptionalText is for fields whose wrong type must not fail the item.
func decodeOptionalText(d *jx.Decoder) (string, error) {
	text, err := field.DecodeText(d)
	if errors.Is(err, field.ErrWrongType) {
		return "", nil
	}
	return text, err
}
