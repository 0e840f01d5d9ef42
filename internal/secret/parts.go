package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
)

// publicHeader matches the names of headers that describe a request and never authorise it.
var publicHeader = regexp.MustCompile(`(?i)^(accept(-\w+)?|content-\w+|user-agent|cache-control|connection|host|origin|.*-version)$`)

// InHeaders returns the values of the HTTP headers that may be secrets.
func InHeaders[V ~string](headers map[string]V) []string {
	var secrets []string
	for name, value := range headers {
		if !publicHeader.MatchString(name) {
			secrets = append(secrets, string(value))
		}
	}
	return secrets
}

// passwordArgument matches "-pin 1234", "--password=abc" and "pass:abc" in arguments joined by NUL.
var passwordArgument = regexp.MustCompile(`(?i)\x00(?:--?[\w-]*(?:pin|pass|passin|passwd|password|passphrase|secret|token)[=\x00](?:pass:)?|pass:)([^\x00]+)`)

// InCommand returns the PINs and passwords among a program's arguments.
func InCommand(args []string) []string {
	return submatches(passwordArgument, strings.Join(args, "\x00"))
}

// BasicAuth returns the header value that carries a user's password, as a secret for New.
func BasicAuth(user, password string) string {
	if user == "" && password == "" {
		return ""
	}
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

var (
	// A URL is taken apart by hand, since one that net/url refuses holds a password all the same.
	urlScheme = regexp.MustCompile(`^[a-zA-Z][\w+.-]*://`)
	// credentials matches the value of an Authorization header.
	credentials = regexp.MustCompile(`^([a-zA-Z-]+) +(\S+)$`)
	// keywordString matches PostgreSQL's other form of address: host=db password=abc.
	keywordString   = regexp.MustCompile(`(^|\s)(host|dbname|user|password)\s*=[^&]*\s\w+\s*=`)
	keywordPassword = regexp.MustCompile(`password\s*=\s*(?:'((?:\\.|[^'])*)'|(\S+))`)
	queryPassword   = regexp.MustCompile(`[?&](?:ssl)?password=([^&]+)`)
	// pairValue matches the values of a query, a form or a Cookie header.
	pairValue = regexp.MustCompile(`=([^&;]+)`)
)

// parts returns a secret, and the pieces of it that may be repeated without the rest.
func parts(secret string) []string {
	found := []string{secret, strings.TrimPrefix(secret, "whsec_")}
	switch header := credentials.FindStringSubmatch(secret); {
	case urlScheme.MatchString(secret):
		return append(found, urlParts(secret)...)
	case strings.HasPrefix(secret, "{") || strings.HasPrefix(secret, "["):
		return append(found, jsonValues(json.RawMessage(secret))...)
	case keywordString.MatchString(secret):
		return append(found, submatches(keywordPassword, secret)...)
	case header != nil:
		found = append(found, header[2])
		if pair, err := base64.StdEncoding.DecodeString(header[2]); err == nil && strings.EqualFold(header[1], "Basic") {
			_, password, _ := strings.Cut(string(pair), ":")
			found = append(found, password)
		}
	}
	return append(found, withUnescaped(submatches(pairValue, secret))...)
}

func urlParts(address string) []string {
	scheme, rest, _ := strings.Cut(address, "://")
	var found []string
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		found = append(found, strings.TrimPrefix(BasicAuth(unescape(user), unescape(password)), "Basic "))
		if password != user { // Messages name the user.
			// A parser that stops at an @ in the password takes what follows for the host.
			found = append(append(found, password), strings.Split(password, "@")[1:]...)
		}
	}
	if strings.HasPrefix(scheme, "postgres") { // Messages must name its database and its certificate files.
		return withUnescaped(append(found, submatches(queryPassword, rest)...))
	}
	rest, query, _ := strings.Cut(rest, "?")
	for _, segment := range strings.Split(rest, "/")[1:] {
		if len(segment) >= 12 || len(segment) >= 6 && strings.ContainsAny(segment, "0123456789") {
			found = append(found, segment)
		}
	}
	return withUnescaped(append(append(found, query), submatches(pairValue, query)...))
}

// jsonValues returns the strings and numbers at any depth of a JSON value.
func jsonValues(value json.RawMessage) (found []string) {
	var (
		text   string
		list   []json.RawMessage
		object map[string]json.RawMessage
	)
	switch {
	case json.Unmarshal(value, &text) == nil:
		return []string{text}
	case json.Unmarshal(value, &list) == nil:
	case json.Unmarshal(value, &object) == nil:
		for _, member := range object {
			list = append(list, member)
		}
	default:
		return []string{string(value)}
	}
	for _, element := range list {
		found = append(found, jsonValues(element)...)
	}
	return found
}

func withUnescaped(values []string) []string {
	for _, value := range values {
		values = append(values, unescape(value), unescape(strings.ReplaceAll(value, "+", " ")))
	}
	return values
}

func unescape(value string) string {
	if plain, err := url.PathUnescape(value); err == nil {
		return plain
	}
	return value
}

// submatches returns what the pattern's groups match in text.
func submatches(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1:]...)
	}
	return found
}
