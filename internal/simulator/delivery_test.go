package simulator

import (
	"bytes"
	"encoding/xml"
	"slices"
	"testing"

	"golang.org/x/net/html/charset"
)

func TestTheDeliveryHasTheSameFaultsOnAnyDay(t *testing.T) {
	var document struct {
		Lines []struct {
			Codes struct {
				Box   string   `xml:"ИдентТрансУпак,attr"`
				Packs []string `xml:"НомУпак"`
				Items []string `xml:"КИЗ"`
			} `xml:"ДопСведТов>НомСредИдентТов"`
		} `xml:"Документ>ТаблСчФакт>СведТов"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(Delivery()))
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&document); err != nil {
		t.Fatal(err)
	}
	const soundLines = 8
	var all Story
	for i, line := range document.Lines {
		codes := slices.Concat(line.Codes.Packs, line.Codes.Items)
		if line.Codes.Box != "" {
			codes = append(codes, line.Codes.Box)
		}
		for _, code := range codes {
			s := Truth(code, 0)
			all |= s.Story
			if i < soundLines && !s.Sound() {
				t.Errorf("line %d has %+v", i+1, s)
			}
			for day := 1; day < 30_000 && code != HiddenCode; day += 293 {
				if later := Truth(code, day); later.Differs(s) || later.Inside != s.Inside {
					t.Fatalf("%s has changed by day %d", code, day)
				}
			}
		}
	}
	const everyStory = Unlisted<<1 - 1
	lacking := everyStory &^ all &^ (ShortDated | InProcessing | OnTap)
	if lacking != 0 || all&ShortDated != 0 {
		t.Errorf("the document has the stories %b, and lacks %b", all, lacking)
	}
}
