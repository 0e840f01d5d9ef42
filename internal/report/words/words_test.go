package words

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sverka/internal/message"
	"sverka/internal/simulator"
)

func sources(t *testing.T, patterns ...string) string {
	t.Helper()
	var all strings.Builder
	for _, pattern := range patterns {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			all.Write(text)
		}
	}
	return all.String()
}

// places returns the starts of the places for values in a text, such as {0} or {0 code|codes}.
func places(text string) []string {
	return slices.Sorted(slices.Values(regexp.MustCompile(`{\d`).FindAllString(text, -1)))
}

func TestTheSellersWordsReplaceOthers(t *testing.T) {
	t.Parallel()
	for key, sellers := range texts() {
		replaced, isSellers := strings.CutPrefix(key, "outgoing.")
		if !isSellers {
			continue
		}
		requireWords(t, key)
		requireWords(t, replaced)
		for lang, text := range sellers {
			if !slices.Equal(places(text), places(texts()[replaced][lang])) {
				t.Errorf("%s takes other values than %s", key, replaced)
			}
		}
	}
}

func TestNoKeyComesTwice(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, key := range regexp.MustCompile(`(?m)^ *"[^"]+":`).FindAllString(sources(t, "words.json"), -1) {
		if seen[key] {
			t.Errorf("words.json repeats %s", key)
		}
		seen[key] = true
	}
}

func TestEveryKeyInUseHasBothLanguages(t *testing.T) {
	t.Parallel()
	var keys []string
	keyInUse := regexp.MustCompile(`(?:[sS]ay\(\s*|data-(?:say|hint)=)"([a-z_.]*[a-z])"`)
	for _, use := range keyInUse.FindAllStringSubmatch(sources(t, "../*.go", "../../web/page/*"), -1) {
		keys = append(keys, use[1])
	}
	if len(keys) < 100 {
		t.Fatalf("only %d keys were found", len(keys))
	}
	for _, key := range keys {
		if w := texts()[key]; w[English] == "" || w[Russian] == "" || !slices.Equal(places(w[English]), places(w[Russian])) {
			t.Errorf("%s is %q", key, w)
		}
	}
}

// found returns the first group of each match of a pattern in the product's Go files.
func found(t *testing.T, pattern string, atLeast int) (names []string) {
	t.Helper()
	program := sources(t, "../../*/*.go", "../../*/*/*.go", "../../../api/*.go", "../../../batch/*.go", "../../../dispatcher/*.go")
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(program, -1) {
		names = append(names, match[1])
	}
	if len(names) < atLeast {
		t.Fatalf("only %d matches of %s were found", len(names), pattern)
	}
	return names
}

func requireWords(t *testing.T, key string) {
	t.Helper()
	if w := texts()[key]; w[English] == "" || w[Russian] == "" {
		t.Errorf("%s is %q", key, w)
	}
}

func TestEveryMessageHasWordsAndAllWordsAMessage(t *testing.T) {
	t.Parallel()
	codes := found(t, `(?:message\.New\(|note\.Code = )"(\w+)"[,\n]`, 70)
	for _, kind := range found(t, `OutageKind = "(\w+)"`, 5) {
		codes = append(codes, "outage."+kind)
	}
	for _, cause := range found(t, `\b[cC]ause[A-Z]\w* += "(\w+)"`, 12) {
		codes = append(codes, "cause."+cause)
	}
	for _, code := range codes {
		requireWords(t, "message."+code)
	}
	for key := range texts() {
		if code, isMessage := strings.CutPrefix(key, "message."); isMessage && !slices.Contains(codes, code) {
			t.Errorf("nothing says %s", key)
		}
	}
	for _, cause := range found(t, `\w +Cause = "(\w+)"`, 7) {
		requireWords(t, "limit."+cause)
	}
}

func TestTheCommandsAndTheirWordsAgree(t *testing.T) {
	t.Parallel()
	inUse := found(t, `"(terminal\.[a-z_.]*[a-z])"`, 100)
	isUsed := map[string]bool{}
	for key, w := range texts() {
		if !strings.HasPrefix(key, "terminal.") {
			continue
		}
		requireWords(t, key)
		kind := key[:strings.LastIndex(key, ".")] // A name such as that of a record's status is said by its kind.
		if !slices.Contains(inUse, key) && !slices.Contains(inUse, kind) {
			t.Errorf("nothing says %s", key)
		}
		isUsed[key], isUsed[kind] = true, true
		if !slices.Equal(places(w[English]), places(w[Russian])) || strings.Count(w[English], "\t") != strings.Count(w[Russian], "\t") {
			t.Errorf("the languages differ in the values or the columns of %s", key)
		}
		for lang, forms := range map[Lang]int{English: 2, Russian: 3} {
			for _, nouns := range regexp.MustCompile(`{\d [^}]*}`).FindAllString(w[lang], -1) {
				if len(strings.Split(nouns, "|")) != forms {
					t.Errorf("in %s, %s needs %d forms", key, nouns, forms)
				}
			}
		}
	}
	for _, key := range inUse {
		if !isUsed[key] {
			t.Errorf("%s has no words", key)
		}
	}
}

func TestEveryValueOfTheRegistryHasWords(t *testing.T) {
	t.Parallel()
	keys, seen := map[string]bool{}, 0
	for state := range simulator.Goods(60) {
		if state.Story&simulator.NewStatus != 0 { // The simulator makes that one up.
			continue
		}
		keys["status."+state.Status] = true
		keys["status_ex."+state.StatusEx] = true
		keys["withdraw_reason."+state.WithdrawReason] = true
		for _, authority := range state.OGVs {
			keys["ogvs."+authority] = true
		}
		seen++
		if seen == 100_000 {
			break
		}
	}
	for _, special := range found(t, `statusEx: "([A-Z_]+)"`, 15) {
		keys["status_ex."+special] = true
	}
	for key := range keys {
		if !strings.HasSuffix(key, ".") {
			requireWords(t, key)
		}
	}
}

func TestEveryReasonForWithdrawalInTheManualHasWords(t *testing.T) {
	t.Parallel()
	for reason := range strings.FieldsSeq(`AUTO_CANCELLATION BALANCE_CORRECTION BEFORE_MARKING BEYOND_EEC_EXPORT BY_SAMPLES
		CAR_SERVICE_USE COMPLAINTS CONFISCATION DAMAGE_LOSS DEFECT DEMO_SAMPLES DESCRIPTION_ERRORS DESTRUCTION DISAGGREGATION
		DISTANCE DONATION EAS_TRADE EEC_EXPORT_RETURN EXPIRATION EXPIRY INTERNAL_RETURN KM_CANCELATION KM_CANCELLATION
		KM_DESTROYED KM_LOST KM_SPOILED KM_SPOILED_OR_LOST LEGAL_RETURN LIQUIDATION LOSS MEDICAL_USE MISMATCH OTHER OWN_USE
		OWN_USE_EXCISE PACKING PRODUCT_RECALL PRODUCT_TESTING PRODUCTION_USE QA_SAMPLES RECALL REMAINS_CANCELLATION
		REMOTE_SALE_RETURN RETAIL RETAIL_RETURN RETURN STATE_CONTRACT STATE_SECRET UTILIZATION VENDING VETERINARY_USE`) {
		requireWords(t, "withdraw_reason."+reason)
	}
}

func TestAMessageIsSaidWithItsCause(t *testing.T) {
	t.Parallel()
	m := message.New("in_sheet", "sheet %s: %w", "Лист1", message.New("empty_cell", "no code in column %d", 3))
	if got, want := Russian.Message(m, m.Error()), "лист «Лист1»: в столбце 3 нет кода"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
