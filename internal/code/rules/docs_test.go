package rules

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"sverka/internal/report/words"
)

func TestTheDocsHaveTheSameTable(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	// A row with an empty first cell has the verdict of the row above.
	docsRow := regexp.MustCompile("(?m)^\\| *(?:`(bad|unknown|warn)`)? *\\| *`(\\w+)` *\\|.+\\|$")
	var got, want strings.Builder
	verdict := ""
	for _, row := range docsRow.FindAllStringSubmatch(string(page), -1) {
		verdict = cmp.Or(row[1], verdict)
		fmt.Fprintln(&got, verdict, row[2])
	}
	for _, r := range table {
		fmt.Fprintln(&want, r.verdict, r.reason)
	}
	if got.String() != want.String() {
		t.Errorf("docs/checks.md has\n%s\nbut reasons.go has\n%s", &got, &want)
	}
}

// keysOfVerdicts returns the keys of the words for all reasons and verdicts.
func keysOfVerdicts() (keys []string) {
	for _, reason := range Reasons {
		keys = append(keys, "reason."+string(reason), "advice."+string(reason))
	}
	for _, verdict := range Verdicts {
		keys = append(keys, "verdict."+string(verdict), "conclusion."+string(verdict))
	}
	return keys
}

func TestEveryReasonHasWordsInBothLanguages(t *testing.T) {
	t.Parallel()
	for _, key := range keysOfVerdicts() {
		for _, lang := range []words.Lang{words.English, words.Russian} {
			if lang.Say(key) == key {
				t.Errorf("words.json has no %q text for %s", lang, key)
			}
		}
	}
}

func TestASellerGetsNoWordsThatAreForABuyer(t *testing.T) {
	t.Parallel()
	forBuyer := regexp.MustCompile(`(?i)refuse|accept|supplier|receive|arrive|принима|принят|поставщик|привезли`)
	for _, key := range append(keysOfVerdicts(), "goods.nothing_checked", "goods.no_seller") {
		for _, lang := range []words.Lang{words.English, words.Russian} {
			if text := (words.Voice{Lang: lang, Outgoing: true}).Say(key); forBuyer.MatchString(text) {
				t.Errorf("words.json needs outgoing.%s, or a seller is told: %s", key, text)
			}
		}
	}
}

func TestTheRussianGuideGivesThePagesAdvice(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../../docs/guide.ru.md")
	if err != nil {
		t.Fatal(err)
	}
	for advice, reasons := range map[string][]Reason{"advice.": Reasons, "stock.advice.": Discrepancies} {
		for _, reason := range reasons {
			row := fmt.Sprintf("| %s | %s |", words.Russian.Say("reason."+string(reason)), words.Russian.Say(advice+string(reason)))
			if !strings.Contains(string(guide), row) {
				t.Errorf("the guide lacks the row %s", row)
			}
		}
	}
}
