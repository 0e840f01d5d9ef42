package cis

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"
)

var (
	// htmlEscapes undoes HTML's escapes. html.UnescapeString would also change "&lt" and "&not" with
	// no semicolon, and serials hold those.
	htmlEscapes = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&apos;", "'",
		"&#60;", "<", "&#62;", ">", "&#38;", "&", "&#34;", `"`, "&#39;", "'", "&#039;", "'", "&#x27;", "'")
	// digitalLink is a GS1 Digital Link: a URL with the GTIN and the serial in its path.
	digitalLink = regexp.MustCompile(`^(?i:https?)://.*?/01/(\d{14})/21/([^/?#]+)/?(\?.*)?$`)
)

// decodings are the ways in which a code is wrapped on its way between programs. Each returns "" for other text.
var decodings = []func(string) string{
	htmlEscapes.Replace,
	func(s string) string { return htmlEscapes.Replace(htmlEscapes.Replace(s)) },
	func(s string) string {
		if strings.Contains(s, "%1D") || strings.Contains(s, "%1d") { // Without a GS, a % may be part of the serial.
			return unescapeURL(s)
		}
		return ""
	},
	func(s string) string {
		if parts := digitalLink.FindStringSubmatch(s); parts != nil && unescapeURL(parts[2]) != "" {
			return "01" + parts[1] + "21" + unescapeURL(parts[2])
		}
		return ""
	},
	func(s string) string { return textOf(base64.RawStdEncoding.DecodeString(strings.TrimRight(s, "="))) },
	func(s string) string { return textOf(base64.RawURLEncoding.DecodeString(strings.TrimRight(s, "="))) },
	func(s string) string { return textOf(hex.DecodeString(s)) },
}

func unescapeURL(s string) string {
	plain, _ := url.PathUnescape(s)
	return plain
}

func textOf(decoded []byte, err error) string {
	if err != nil {
		return ""
	}
	return string(decoded)
}

// parseEncoded returns the code of a known shape that text decodes to. If there is none,
// it returns asIs and asIsErr, which are the result for the text as it stands.
func (p Parser) parseEncoded(text string, asIs Code, asIsErr error) (Code, error) {
	const maxEncodedLen = 1000
	if len(text) < minUnrecognizedLen || len(text) > maxEncodedLen {
		return asIs, asIsErr
	}
	for _, decode := range decodings {
		plain := trim(decode(text))
		if plain == "" || plain == text {
			continue
		}
		if code, _ := p.parsePlain(plain); code.Shape.Known() {
			return code, nil
		}
		if asIsErr == nil && asIs.Shape == Unrecognized && !startsAsCode(text) && startsAsCode(plain) {
			asIs, asIsErr = Code{}, errEncoded
		}
	}
	return asIs, asIsErr
}
