package simulator

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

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
	gtins, letters := map[string]bool{}, map[rune]bool{}
	for i := range 100_000 {
		n := i * 599_999 // up to 60 billion
		code := Code(n)
		if back, ok := codeNumber(code); !ok || back != n {
			t.Fatalf("Code(%d) = %s reads back as %d", n, code, back)
		}
		if len(code) != 31 || !validCheckDigit(gtinOf(code)) || code[25:27] == "93" {
			t.Fatalf("Code(%d) = %s is malformed", n, code)
		}
		if box := Box(n / codesPerBox); len(box) != 18 || !validCheckDigit(box) {
			t.Fatalf("%s is no SSCC", box)
		}
		gtins[gtinOf(code)] = true
		for _, letter := range code[serialStart:] {
			letters[letter] = true
		}
	}
	if len(gtins) != 300 || len(letters) != 82 {
		t.Errorf("got %d GTINs and %d letters, want 300 and 82", len(gtins), len(letters))
	}
}

func TestShares(t *testing.T) {
	const codes = 60_000
	for _, day := range []int{-1, 0, 1, 199, 100_000} {
		var changed, usual, unknown, boxed int
		for n := range codes {
			s := Truth(Code(n), day)
			if !reflect.DeepEqual(s, Truth(Code(n), day+1)) {
				changed++
			}
			if s.Status == "INTRODUCED" && s.OwnerINN == Owner {
				usual++
			}
			if s.Status == "NOT_FOUND" {
				unknown++
			}
			if s.Parent != "" {
				boxed++
			}
		}
		within := func(name string, count int, low, high float64) {
			if percent := 100 * float64(count) / codes; percent < low || percent > high {
				t.Errorf("day %d: %.2f%% %s, want %g to %g", day, percent, name, low, high)
			}
		}
		within("changed", changed, 0.7, 1.4)
		within("usual", usual, 88, 97)
		within("unknown", unknown, 0.4, 0.6)
		within("boxed", boxed, 30, 34)
	}
}

func TestOwnCodeLeavesAndReturns(t *testing.T) {
	const code = "0104601234567893215Qx7Lp"
	var history []State
	for day := range 3 * cycleDays {
		if s := Truth(code, day); len(history) == 0 || !reflect.DeepEqual(s, history[len(history)-1]) {
			history = append(history, s)
		}
	}
	if len(history) < 6 || !reflect.DeepEqual(history[0], history[2]) && !reflect.DeepEqual(history[1], history[3]) {
		t.Errorf("got %+v, want A → B → A again and again", history)
	}
}

func TestParentsAndChildrenAgree(t *testing.T) {
	var codes []string
	for n := range 40 * codesPerBox {
		codes = append(codes, Code(n))
	}
	for n := range 40 {
		codes = append(codes, Box(n))
	}
	codes = append(codes, sscc(palletDigit, 0), sscc(palletDigit, palletEvery))
	for day := 0; day < cycleDays; day += 10 {
		children := map[string][]string{}
		for _, code := range codes {
			if parent := Truth(code, day).Parent; parent != "" {
				children[parent] = append(children[parent], code)
			}
		}
		for _, code := range codes {
			if got := Truth(code, day).Child; !slices.Equal(got, children[code]) {
				t.Fatalf("day %d: %s lists %q, but is the parent of %q", day, code, got, children[code])
			}
		}
	}
}

func TestCodeWithItsTailIsUnknown(t *testing.T) {
	const dairy, pack = "0104601234567893215Qx7Lp", "04601234567893Ab3dE7g"
	for identity, raw := range map[string]string{
		Code(0): Code(0) + "\x1d93abcd",
		Code(3): Code(3) + "93abcd",
		Code(6): "(01)" + Code(6)[2:16] + "(21)" + Code(6)[18:],
		dairy:   dairy + "93abcd",
		Code(9): Code(9) + "91abcd92" + strings.Repeat("a", 44),
		pack:    pack + "AAAAabcd",
	} {
		if Truth(identity, 0).Status == "NOT_FOUND" || Truth(raw, 0).Status != "NOT_FOUND" {
			t.Errorf("want %q known and %q unknown", identity, raw)
		}
	}
}
