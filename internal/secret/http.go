package secret

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
)

// InHeaders returns the values of HTTP headers, and the credentials inside them: what
// follows a scheme such as "Bearer", the password of basic authentication, and each cookie.
func InHeaders(headers map[string]string) []string {
	var secrets []string
	request := http.Request{Header: http.Header{}}
	for name, value := range headers {
		_, afterScheme, _ := strings.Cut(value, " ")
		secrets = append(secrets, value, afterScheme)
		request.Header.Set(name, value)
	}
	if _, password, ok := request.BasicAuth(); ok {
		secrets = append(secrets, password)
	}
	for _, cookie := range request.Cookies() {
		secrets = append(secrets, cookie.Value)
	}
	return secrets
}

// InUserInfo returns the password of an HTTP URL, both plain and as basic authentication sends it.
func InUserInfo(address string) []string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return nil
	}
	password, _ := parsed.User.Password()
	sent := base64.StdEncoding.EncodeToString([]byte(parsed.User.Username() + ":" + password))
	return []string{password, sent}
}

// InURL returns an HTTP URL, and every part of it that can hold a key: the password, each segment of
// the path and each value of the query. Segments are often ordinary words, so use it only on that server's replies.
func InURL(address string) []string {
	secrets := append(InUserInfo(address), address)
	parsed, err := url.Parse(address)
	if err != nil {
		return secrets
	}
	secrets = append(secrets, strings.Split(parsed.Path, "/")...)
	secrets = append(secrets, strings.Split(parsed.EscapedPath(), "/")...)
	secrets = append(secrets, parsed.RawQuery)
	for _, values := range parsed.Query() {
		secrets = append(secrets, values...)
	}
	return secrets
}
