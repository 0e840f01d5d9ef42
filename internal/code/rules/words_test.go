package rules

import (
	"regexp"
	"testing"

	"sverka/internal/report/words"
)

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
	keys := keysOfVerdicts()
	for _, reason := range Discrepancies {
		keys = append(keys, "reason."+string(reason), "stock.advice."+string(reason))
	}
	for _, key := range keys {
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
