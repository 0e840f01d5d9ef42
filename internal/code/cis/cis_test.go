package cis

import (
	"fmt"
	"strings"
	"testing"
)

func TestBucketNeverChanges(t *testing.T) {
	t.Parallel()
	for cis, want := range map[string]int16{
		"":                     0x99, // the low byte of XXH64's published value
		Example:                215,
		"146099900000000019":   131,
		"RU-123456-ABC0000001": 170,
	} {
		if got := Bucket(cis); got != want {
			t.Errorf("Bucket(%q) = %d, want %d", cis, got, want)
		}
	}
}

func TestGTIN(t *testing.T) {
	t.Parallel()
	for cis, want := range map[string]string{
		Example:                 "04609990000012",
		head + "5Qx7Lp":         "04609990000012",
		"04609990000036Rt8yUw2": "04609990000036",
		"012345678901284521abc": "01234567890128",
		head + "5Ab":            "04609990000012",
		head + "5Ab3dE7gH":      "04609990000012",
		datedBox:                "",
		"146099900000000019":    "",
		"00146099900000000019":  "",
		"RU-123456-ABC0000001":  "",
		"":                      "",
	} {
		if got := GTIN(cis); got != want {
			t.Errorf("GTIN(%q) = %q, want %q", cis, got, want)
		}
	}
}

func TestMayBeBeer(t *testing.T) {
	t.Parallel()
	for cis, want := range map[string]bool{
		head + "5Rt8yUw93Zz01":        true,
		head + "5Rt8yUw93Zz01abcdefg": false,
		head + "5Rt8yUw":              false,
		Example:                       false,
		"":                            false,
	} {
		if got := MayBeBeer(cis); got != want {
			t.Errorf("MayBeBeer(%q) = %t, want %t", cis, got, want)
		}
	}
}

func TestRedact(t *testing.T) {
	t.Parallel()
	cases := map[string]string{
		Example + "91EE1092secret":             Example,
		head + "Ab3dE8 93TAIL":                 head + "Ab3dE8 ",
		Example[1:] + "93TAIL":                 Example[1:],
		head + "5Ab93TAIL":                     head + "5Ab",
		"a;04609990000036Rt8yUw2ADI8TAIL":      "a;04609990000036Rt8yUw2",
		"91EE1092secret":                       "",
		"00146099930000000093 x":               "00146099930000000093 ",
		"1,46093E+17":                          "1,46093E+17",
		"MDEwNDYwOTk5MTE4NzA0MDIxNTA2VUw2dEJu": "",
		strings.Repeat("я", 50):                strings.Repeat("я", 38),
		"a\tb\x1b[0m\xff\u202e":                "a b\ufffd[0m\ufffd\ufffd",
	}
	for _, gs := range separators {
		cases[Example+gs+"93Zz01"] = Example
	}
	for text, want := range cases {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDoubt(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		Example:                           "",
		datedBox:                          "",
		"00146099970994866496":            "",
		"KZ-A23456-ABC0000001":            "",
		"0104609990000013215Ab3dE7gH9jKm": "check digit of the GTIN",
		"04609990000037Rt8yUw2":           "check digit of the GTIN",
		"146099970994866497":              "(SSCC) is wrong",
		Example[:30]:                      "serial of this length",
	} {
		code, err := Parser{}.Parse(text)
		if got := code.Doubt(); err != nil || !strings.Contains(fmt.Sprint(got), want) || (got == nil) != (want == "") {
			t.Errorf("%s: %q, %v; want %q", text, got, err, want)
		}
	}
}
