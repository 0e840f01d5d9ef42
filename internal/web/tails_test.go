package web_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"sverka/internal/code/cis"
	"sverka/internal/report/words"
	"sverka/internal/testkit/pgtest"
)

func TestThePageCutsTailsAsTheServerDoes(t *testing.T) {
	const head, key = "010460999000001221", "91EE06"
	scans := []string{
		"]d2" + head + "5Ab3dE7gH9jKm\x1d93Zz01",
		"(01)04609990000012(21)5Ab3dE(93)Zz01",
		"04609990000012Ab3dE7gACW5Zz01",
		"00146099900000000017",
	}
	for serial, tails := range map[string][]string{
		"5Ab3dE":               {"93Zz01", "93Zz013103000350", key + "92" + strings.Repeat("Zz01", 11)},
		"5Ab3dE7":              {"8005145000", "800514500093Zz01"},
		"5Ab3dE7g":             {"93Zz01"},
		"5Ab93E7gH91Km":        {"", "93Zz01", key + "92" + strings.Repeat("Zz01", 11), key + "92" + strings.Repeat("Zz01", 22)},
		"5Ab3dE7gH9jKm1234567": {"93Zz01", key + "92" + strings.Repeat("Zz01", 11)},
	} {
		for _, tail := range tails {
			scans = append(scans, head+serial+tail, head+serial+"\x1d"+tail)
		}
	}
	whole := head + "5Ab<dE7&H9j>m\x1d93Zz01"
	scans = append(scans, base64.StdEncoding.EncodeToString([]byte(whole)), base64.RawURLEncoding.EncodeToString([]byte(whole)),
		hex.EncodeToString([]byte(whole)), html.EscapeString(whole), url.QueryEscape(whole),
		"https://id.example/01/04609990000012/21/5Ab3dE7gH9jKm?93=Zz01")
	for _, gs := range []string{"<GS>", `\u001d`, "&#29;", "{FNC1}", "_x001D_", "↔"} {
		scans = append(scans, head+"5Ab3dE7gH9jKm"+gs+"93Zz01")
	}
	v := newVisit(t, words.English)
	v.open("")
	v.evaluate(`import("/page/tails.js").then((tails) => (window.cut = tails.withoutTail))`)
	v.await("window.cut !== undefined")
	cut := func(text string) string {
		quoted, _ := json.Marshal(text)
		return v.evaluate(fmt.Sprintf("cut(%s)", quoted))
	}
	for _, scan := range scans {
		code, err := cis.Parser{}.Parse(scan)
		pgtest.Must(t, err)
		pgtest.Equal(t, scan, cut(scan), code.CIS)
	}
	for _, damaged := range []string{
		head + "5Ab3dE7gH93Zz01",
		"x" + head + "5Ab3dE7gH9jKm93Zz01",
		head + "5Фи3вУ7пР9оЛь" + key + "92Zz01",
	} {
		_, err := cis.Parser{}.Parse(cut(damaged))
		if err == nil {
			t.Errorf("%s is readable", cut(damaged))
		}
		pgtest.Lacks(t, cut(damaged), tail)
	}
}
