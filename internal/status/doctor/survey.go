package doctor

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"sverka/internal/code/field"
)

// A survey goes through replies of the registry, and counts the items that differ from what sverka expects.
type survey struct {
	outcomes    map[string]int // items that were found or had an error code, and codes whose request was refused
	differences map[difference]int

	itemsFor map[string]int // by each code of the current request
	item     struct {
		differences        map[difference]bool
		requested, outcome string
	}
}

// A difference must not hold any text of a reply that has not passed through shown.
type difference struct {
	part, detail string
	result       Result
}

const found = "found"

func newSurvey() *survey {
	return &survey{outcomes: map[string]int{}, differences: map[difference]int{}}
}

// read takes in the reply to a look-up of the codes.
func (s *survey) read(reply io.Reader, codes []string) error {
	s.itemsFor = map[string]int{}
	for _, code := range codes {
		s.itemsFor[code] = 0
	}
	const bufferSize = 64 << 10
	if err := jx.Decode(reply, bufferSize).Arr(s.readItem); err != nil {
		return err
	}
	for _, items := range s.itemsFor {
		if items == 0 {
			s.differences[difference{"items", "a code's item is missing", Warn}]++
		} else if items > 2 { // A tobacco code may have two.
			s.differences[difference{"items", "a code has over two items", Warn}]++
		}
	}
	return nil
}

func (s *survey) findings(asked int) []Finding {
	var counts []string
	for _, outcome := range slices.Sorted(maps.Keys(s.outcomes)) {
		counts = append(counts, fmt.Sprintf("%s: %d", outcome, s.outcomes[outcome]))
	}
	all := []Finding{{Part: "lookup", Result: OK, Detail: strings.Join(append([]string{fmt.Sprint("asked: ", asked)}, counts...), ", ")}}
	if s.outcomes[found] == 0 {
		all[0].Result = Warn
		all[0].Fix = "No code was found. Check api.url, api.product_group and your contract for these goods, or try other codes."
	} else if len(s.differences) == 0 {
		all = append(all, Finding{Part: "items", Result: OK, Detail: "every field, type and value is as sverka expects"})
	}
	for _, d := range slices.SortedFunc(maps.Keys(s.differences), func(a, b difference) int { return strings.Compare(a.part+a.detail, b.part+b.detail) }) {
		all = append(all, Finding{Part: d.part, Result: d.result, Detail: fmt.Sprintf("%s (%d×)", d.detail, s.differences[d])})
	}
	return all
}

// note records a difference in the current item that may make a verdict wrong.
func (s *survey) note(part, detail string) { s.item.differences[difference{part, detail, Warn}] = true }

// inform records a difference in the current item that does no harm.
func (s *survey) inform(part, detail string) {
	s.item.differences[difference{part, detail, Info}] = true
}

func (s *survey) readItem(d *jx.Decoder) (err error) {
	s.item.differences, s.item.requested, s.item.outcome = map[difference]bool{}, "", ""
	if d.Next() == jx.Object {
		err = s.readKeys(d, "")
	} else {
		err = d.Skip()
	}
	if _, asked := s.itemsFor[s.item.requested]; asked {
		s.itemsFor[s.item.requested]++
	} else {
		s.note("items", "an item's requestedCis is missing, or was not asked about")
	}
	if s.item.outcome == "" {
		s.note("items", "an item has neither a status nor an error code")
	} else {
		s.outcomes[s.item.outcome]++
	}
	for each := range s.item.differences {
		s.differences[each]++
	}
	return err
}

func (s *survey) readKeys(d *jx.Decoder, prefix string) error {
	return d.Obj(func(d *jx.Decoder, key string) error {
		if _, known := expectedTypes[prefix+key]; known {
			return s.readValue(d, prefix+key)
		}
		s.inform("fields", fmt.Sprintf("%s%s is an unknown field, of the type %s", prefix, shown(key), d.Next()))
		return d.Skip() // Its own keys may be codes or tax numbers.
	})
}

func (s *survey) readValue(d *jx.Decoder, path string) error {
	got, want := d.Next(), expectedTypes[path]
	switch {
	case got == jx.Object && path == "cisInfo":
		return s.readKeys(d, "")
	case got == jx.Object && want == got:
		return s.readKeys(d, path+".")
	case got == jx.Array && want == got:
		return d.Arr(func(d *jx.Decoder) error { return s.readValue(d, path+"[]") })
	}
	raw, err := d.RawAppend(nil)
	if err != nil {
		return err
	}
	text, textErr := field.DecodeText(jx.DecodeBytes(raw))
	if text == "" && textErr == nil { // An empty value has many spellings.
		return nil
	}
	if _, err := strconv.ParseFloat(text, 64); got != want && (want != jx.Number || err != nil) { // A number may come in quotes.
		s.noteType(path, got, want)
	}
	if text != "" {
		s.readText(path, text)
	}
	return nil
}

func (s *survey) noteType(path string, got, want jx.Type) {
	detail := fmt.Sprintf("%s has the type %s, and not %s", path, got, want)
	if isUsed(path) {
		s.note("types", detail)
	} else {
		s.inform("types", detail)
	}
}

func (s *survey) readText(path, text string) {
	switch path {
	case "requestedCis":
		s.item.requested = text
	case "status":
		s.item.outcome = cmp.Or(s.item.outcome, found)
	case "errorCode":
		s.item.outcome = "errorCode " + shown(text)
	}
	if isKnown := knownValues[path]; isKnown != nil && !isKnown(text) {
		s.note("values", fmt.Sprintf("%s has the unknown value %s", path, shown(text)))
	}
	if form, ok := expectedForms[path]; ok && !form.holds(text) {
		s.note("values", fmt.Sprintf("%s is not %s", path, form.name))
	}
}

// constant matches a key, a constant or an error code. It matches no marking code, tax number, token or Russian name.
var constant = regexp.MustCompile(`^([a-zA-Z_]{1,40}(\d\d?[a-zA-Z_]{0,20})?|\d{1,4})$`)

func shown(text string) string {
	if constant.MatchString(text) {
		return text
	}
	return "[hidden]"
}
