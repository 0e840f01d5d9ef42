package secret_test

import (
	"testing"

	"sverka/internal/secret"
)

func TestRedact(t *testing.T) {
	header := func(name, value string) []string { return secret.InHeaders(map[string]string{name: value}) }
	for name, c := range map[string]struct {
		secrets    []string
		text, want string
	}{
		"every occurrence": {[]string{"S3CRET"}, "S3CRET, xS3CRETx S3CRET", "[hidden], x[hidden]x [hidden]"},
		"overlapping":      {[]string{"abcd1234", "1234wxyz"}, "<abcd1234wxyz>", "<[hidden]>"},
		"self-overlapping": {[]string{"abab"}, "<ababab>", "<[hidden]>"},
		"escaped": {
			[]string{`a"b <c>/d`},
			`a\"b <c>/d a%22b+%3Cc%3E%2Fd a\"b \u003cc\u003e/d a&#34;b &lt;c&gt;/d`,
			"[hidden] [hidden] [hidden] [hidden]",
		},
		"escaped slash": {[]string{"ab/cd"}, `ab\/cd`, "[hidden]"},
		"bearer":        {header("Authorization", "Bearer abc.def"), "token abc.def expired", "token [hidden] expired"},
		"basic": {
			header("authorization", "Basic YW5uOnBhNTV3b3Jk"),
			"YW5uOnBhNTV3b3Jk is ann:pa55word",
			"[hidden] is ann:[hidden]",
		},
		"cookies": {header("Cookie", "id=abc123; sid=S3CRET"), "abc123 S3CRET", "[hidden] [hidden]"},
		"user info": {
			secret.InUserInfo("https://ann:pa55%20word@host/true-api"),
			"Basic YW5uOnBhNTUgd29yZA==, pa55 word, /true-api",
			"Basic [hidden], [hidden], /true-api",
		},
		"path and query": {
			secret.InURL("https://host/in/T0123ABCD?key=k%2Fey1&v=2"),
			"no /in/T0123ABCD on host for k/ey1 or k%2Fey1, v=2",
			"no /in/[hidden] on host for [hidden] or [hidden], v=2",
		},
		"webhook key": {[]string{secret.EncodedWebhookKey("whsec_QUJDREVG")}, "QUJDREVG", "[hidden]"},
		"too common":  {[]string{"", "2", "sverka", "2026"}, "sverka: 2 of 2026", "sverka: 2 of 2026"},
		"long number": {[]string{"202612"}, "PIN 202612", "PIN [hidden]"},
	} {
		if got := secret.New(c.secrets...).Redact(c.text); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestWithLeavesItsReceiverAlone(t *testing.T) {
	first := secret.New("first-key")
	if got := first.With("second-key").Redact("first-key second-key"); got != "[hidden] [hidden]" {
		t.Error(got)
	}
	if got := first.Redact("second-key"); got != "second-key" {
		t.Error(got)
	}
}
