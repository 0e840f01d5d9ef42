package files

import (
	"regexp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sverka/internal/code/cis"
	"sverka/internal/message"
)

// codeInText finds a word from where a code of a known shape may start.
var codeInText = regexp.MustCompile(`(\(0[01]\)\d|\d{14}|\b[A-Z]{2}-\w{6}-)\S*`)

// misplacedCodes finds the codes that a document has in its attributes and free fields. The registry does not
// look there, so such goods would not change hands.
type misplacedCodes struct {
	named map[uint64]bool // the hashes of the codes that stand in their proper places
	found []misplacedCode
}

type misplacedCode struct {
	cis.Code
	where string
}

func (m *misplacedCodes) name(code string) {
	if m.named == nil {
		m.named = map[uint64]bool{}
	}
	m.named[xxhash.Sum64String(code)] = true
}

// search notes the codes in the text of an element or an attribute. It takes only what cannot be another long number.
func (m *misplacedCodes) search(p cis.Parser, where, text string) {
	if !cis.MayHoldCode(text) {
		return
	}
	texts := p.Split(text)
	if texts == nil {
		texts = codeInText.FindAllString(text, -1)
	}
	for _, text := range texts {
		code, _ := p.Parse(text)
		if !code.Shape.Known() {
			code, _ = p.Parse(strings.TrimRight(text, ",;."))
		}
		isNumber := code.Shape == cis.Item && strings.Trim(code.CIS, "0123456789") == "" && !strings.HasPrefix(code.CIS, "01")
		if code.Shape.Known() && code.Doubt() == nil && !isNumber {
			code.CIS = strings.Clone(code.CIS)
			m.found = append(m.found, misplacedCode{code, where})
		}
	}
}

// take returns a rejection for each code from the given one on that the document has nowhere else.
// A box beside goods that have their codes is only their packaging, so it counts only with withBoxes.
func (m *misplacedCodes) take(from int, withBoxes bool) (rejections []Entry) {
	for _, code := range m.found[from:] {
		if m.named[xxhash.Sum64String(code.CIS)] || code.Shape == cis.Box && !withBoxes {
			continue
		}
		m.name(code.CIS)
		err := message.New("misplaced", "the code stands in %s, where the registry does not look for codes", cleanName(code.where))
		rejections = append(rejections, Entry{Text: code.CIS, Err: err})
	}
	m.found = m.found[:from]
	return rejections
}
