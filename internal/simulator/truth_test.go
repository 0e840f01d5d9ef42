package simulator

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"sverka/internal/testkit/pgtest"
)

// someDays include one before the first, and one of those that --simulate plays.
var someDays = []int{-1, 0, 1, 199, 20_813}

// firstGoods yields the goods of so many consignments.
func firstGoods(consignments, day int) iter.Seq[State] {
	return func(yield func(State) bool) {
		for number := range consignments {
			if !newConsignment(number, day).yieldAll(yield) {
				return
			}
		}
	}
}

func validCheckDigit(number string) bool {
	sum := 0
	for i := range number {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit *= 3
		}
		sum += digit
	}
	return sum%10 == 0
}

func TestMadeUpCodes(t *testing.T) {
	gtins, names, letters := map[string]bool{}, map[string]bool{}, map[rune]bool{}
	for i := range 100_000 {
		n := i * 99_991 // up to 10 billion
		code := Code(n)
		id, ok := parseIdentity(code)
		if !ok || itemNumber(code, id.form) != n {
			t.Fatalf("Code(%d) = %s does not read back", n, code)
		}
		if box := Box(i); len(box) != 18 || !validCheckDigit(box) {
			t.Fatalf("%s is no SSCC", box)
		}
		if s := Truth(code, 0); s.Status != notFound {
			if !validCheckDigit(s.GTIN) || id.form != furForm && id.gtin != s.GTIN {
				t.Fatalf("%s has the GTIN %s", code, s.GTIN)
			}
			gtins[s.GTIN], names[s.ProductName] = true, true
		}
		for _, letter := range code {
			letters[letter] = true
		}
	}
	if len(gtins) < 1400 || len(gtins) > 1600 || len(names) < len(gtins)-20 || len(letters) != 82 {
		t.Errorf("got %d GTINs, %d names and %d letters, want about 1500, about 1500 and 82", len(gtins), len(names), len(letters))
	}
}

func TestAFewThousandCodesHaveEveryShapeAndNeverChange(t *testing.T) {
	firstOfLength := map[int]string{}
	for n := 3999; n >= 0; n-- {
		firstOfLength[len(Code(n))] = Code(n)
	}
	want := map[int]string{
		20: "RU-460999-BQS3274575", 21: "04609990108169<6*tPTc", 24: "010460999010272321nWjy9I", 25: "010460999010310221lV/RwYw",
		26: "010460999011185521lNWpzdAU", 31: "010460999010552621?7e=cDiNUtt0>", 38: "010460999011121321nO&.%NPYq8/3ID6T3W,r",
	}
	if !maps.Equal(firstOfLength, want) {
		t.Errorf("got %#v", firstOfLength)
	}
}

func countIf(count *int, holds bool) {
	if holds {
		*count++
	}
}

func TestShares(t *testing.T) {
	const codes = 200_000
	days := someDays
	if !pgtest.Full {
		days = days[len(days)-1:]
	}
	for _, day := range days {
		var changed, sound, unfit, unfitLater, unknown, boxed int
		for n := range codes {
			s := Truth(Code(n), day)
			countIf(&changed, s.Differs(Truth(s.Code, day+1)))
			countIf(&sound, s.Story&^OwnerUntracked == 0)
			countIf(&unknown, s.Status == notFound)
			countIf(&boxed, s.Parent != "")
			countIf(&unfit, s.Unfit(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)))
			countIf(&unfitLater, s.Unfit(time.Date(2050, 1, 1, 0, 0, 0, 0, time.UTC)))
		}
		within := func(name string, count int, low, high float64) {
			t.Logf("day %d: %.2f%% %s", day, 100*float64(count)/codes, name)
			if percent := 100 * float64(count) / codes; percent < low || percent > high {
				t.Errorf("day %d: %.2f%% %s, want %g to %g", day, percent, name, low, high)
			}
		}
		within("changed", changed, 0.7, 1.5)
		within("sound", sound, 85, 90)
		within("unfit", unfit, 5, 9)
		within("become unfit by 2050", unfitLater-unfit, 0.3, 2)
		within("unknown", unknown, 0.3, 0.6)
		within("boxed", boxed, 36, 42)
	}
}

// The dispatcher's guard stops a run when many known codes vanish, or lose their owner or their date.
func TestNoCodeVanishesOrLosesAField(t *testing.T) {
	for s := range firstGoods(100, 0) {
		for _, day := range []int{1, 77} {
			later := Truth(s.Code, day)
			isStillFound := (s.Status == notFound) == (later.Status == notFound)
			keepsOwner := (s.OwnerINN == "") == (later.OwnerINN == "")
			if !isStillFound || !keepsOwner || s.ExpirationDate != later.ExpirationDate {
				t.Fatalf("day 0: %+v\nday %d: %+v", s, day, later)
			}
		}
	}
}

func TestOwnCodeLeavesAndReturns(t *testing.T) {
	const code = "0104601234567893215Qx7Lp"
	var history []State
	for day := range 3 * itemCycle {
		if s := Truth(code, day); len(history) == 0 || s.Differs(history[len(history)-1]) {
			history = append(history, s)
		}
	}
	if len(history) < 6 || history[0].Differs(history[2]) && history[1].Differs(history[3]) {
		t.Errorf("got %+v, want A → B → A again and again", history)
	}
}

func TestPalletsBoxesAndItemsAgree(t *testing.T) {
	now := time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, day := range append([]int{50, 100, 150, 400}, someDays...) {
		states, contents := map[string]State{}, map[string][]string{}
		for s := range firstGoods(60, day) {
			if _, repeated := states[s.Code]; repeated || s.Differs(Truth(s.Code, day)) {
				t.Fatalf("day %d: %s is repeated, or has another state when it is looked up", day, s.Code)
			}
			states[s.Code] = s
			if s.Parent != "" {
				contents[s.Parent] = append(contents[s.Parent], s.Code)
			}
		}
		for code, s := range states {
			switch held := contents[code]; {
			case s.Story&Unpacked != 0 && len(held) > 0:
				t.Fatalf("day %d: %s is unpacked, but is the parent of %q", day, code, held)
			case s.Story&(Unpacked|Unlisted) == 0 && !slices.Equal(s.Child, held):
				t.Fatalf("day %d: %s lists %q, but is the parent of %q", day, code, s.Child, held)
			case s.Parent == "":
				continue
			}
			parent := states[s.Parent]
			ownStory := s.IsItem() && s.Story&(Sold|Lost) != 0
			sameStatus := s.Status == parent.Status && s.StatusEx == parent.StatusEx
			parentLooksBetter := s.Unfit(now) && !parent.Unfit(now) || !s.Sound() && parent.Sound()
			if s.OwnerINN != parent.OwnerINN || !ownStory && !sameStatus || parentLooksBetter {
				t.Fatalf("day %d: %+v\nlies in %+v", day, s, parent)
			}
		}
	}
}

func TestALotIsBlockedAsAWhole(t *testing.T) {
	isRecalled := func(s State) bool { return slices.Contains(s.OGVs, "RPN") }
	first := Find(0, isRecalled)
	size := 0
	for s := range goodsFrom(itemNumber(first.Code, first.lot.form)/consignmentSize, 0) {
		if !s.IsItem() && s.Status != notFound {
			break
		}
		if s.lot == first.lot && s.Story&(NotIntroduced|OwnerHidden) == 0 {
			size++
			if !isRecalled(s) {
				t.Fatalf("%s is blocked, and %s of its lot is not", first.Code, s.Code)
			}
		}
	}
	if size < 100 {
		t.Errorf("the lot has %d items", size)
	}
}

func TestAKegIsSoldFromDayByDay(t *testing.T) {
	keg := Find(0, func(s State) bool { return s.Story&PartlySold != 0 && Truth(s.Code, 2).Story&PartlySold != 0 })
	a, b, c := keg.PartialSale, Truth(keg.Code, 1).PartialSale, Truth(keg.Code, 2).PartialSale
	if a.Sold == 0 || a.Sold >= b.Sold || b.Sold >= c.Sold || c.Sold >= c.Units {
		t.Errorf("got %v, %v, %v", a, b, c)
	}
}

func TestAShortDatedItemBecomesUnfitAtItsDate(t *testing.T) {
	s := Find(0, func(s State) bool { return s.Story == ShortDated && s.ExpirationDate != "" })
	end, err := time.Parse(time.RFC3339, s.ExpirationDate)
	if err != nil || s.Unfit(end.Add(-time.Second)) || !s.Unfit(end) {
		t.Errorf("%+v: %v", s, err)
	}
}

func TestEveryStoryCanBeFoundAlone(t *testing.T) {
	for story := Unknown; story <= Unlisted; story <<= 1 {
		s := Find(0, func(s State) bool { return s.Story == story && s.Inside == 0 })
		if want := story <= Unpacked; s.Unfit(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)) != want || s.Sound() {
			t.Errorf("%+v: want unfit to be %t", s, want)
		}
	}
}

func TestOnlyWellFormedCodesAreKnown(t *testing.T) {
	const gtin = "04601234567893"
	const (
		dairy   = "01" + gtin + "215Qx7Lp"
		beer    = "01" + gtin + "215Qx7Lpz"
		clothes = "01" + gtin + "215Ab3dE7gH9jKm"
		pack    = gtin + "Ab3dE7g"
		box     = "146012345678901236"
	)
	prefixed := Find(0, func(s State) bool { return s.level == 1 && len(s.Code) == 20 }).Code
	for known, malformed := range map[string][]string{
		Code(0): {
			Code(0) + "\x1d93abcd",
			Code(0) + "93abcd",
			"(01)" + Code(0)[2:16] + "(21)" + Code(0)[18:],
			Code(0)[1:],
		},
		dairy: {
			dairy + "93abcd",
			dairy + "93abcd3103000500",
			dairy[:23],
			strings.Replace(dairy, "893", "894", 1),
			dairy[:23] + " ",
		},
		beer:         {beer + "93abcd", beer + "8005012000"},
		dairy + "12": {dairy + "1293abcd"},
		clothes: {
			clothes + "93abcd",
			clothes + "91abcd92" + strings.Repeat("a", 44),
			"]d2" + clothes,
			clothes[:29] + "Ж",
		},
		clothes + "1234567":           {clothes + "123456793abcd"},
		clothes + "2406403999600":     {clothes + "2406403999600\x1d91abcd"},
		pack:                          {pack + "AAAAabcd", "1" + pack[1:]},
		pack + "AAAA":                 {pack + "AAA"},
		box:                           {box[:17] + "0", box + "0", "01" + box},
		"00" + box:                    {"(00)" + box},
		Box(0):                        {"00" + Box(0)},
		prefixed:                      {prefixed[2:]},
		"01" + gtin + "1326011521A17": {"01" + gtin + "1326131521A17", "01" + gtin[:13] + "01326011521A17"},
		"KZ-123456-ABC0000001":        {"US-123456-ABC0000001", "KZ-123456-abc0000001", "TRANSPORT-0001-0002-0003", "", "x"},
	} {
		if Truth(known, 0).Status == notFound {
			t.Errorf("%q is not found", known)
		}
		for _, text := range malformed {
			if s := Truth(text, 0); s.Status != notFound {
				t.Errorf("%q is %s", text, s.Status)
			}
		}
	}
}

func FuzzTruth(f *testing.F) {
	for _, code := range []string{Code(0), Code(1200), Code(3600), Box(0), customsPrefix + "Azzzzzz", fmt.Sprint(furPrefix, "0000000000")} {
		f.Add(code, 0)
	}
	f.Fuzz(func(t *testing.T, code string, day int) {
		if s := Truth(code, day); s.Status == "" || !strings.HasPrefix(code, s.Code) {
			t.Errorf("%q: %+v", code, s)
		}
	})
}
