package secret_test

import (
	"testing"

	"sverka/internal/secret"
)

func TestRedactHidesWhatIsRepeated(t *testing.T) {
	for _, tt := range []struct{ secret, text, want string }{
		{"S3CRET", "bad key S3CRET, xS3CRETx", "bad key [hidden], x[hidden]x"},
		{"hunter", "hunter, hunters", "[hidden], hunters"},
		{`a"b <c>/d`, `a\"b <c>/d a%22b+%3Cc%3E%2Fd a\"b \u003cc\u003e/d`, "[hidden] [hidden] [hidden]"},
		{"Bearer abc.def", "token abc.def expired", "token [hidden] expired"},
		{secret.BasicAuth("ann", "pa55word"), "YW5uOnBhNTV3b3Jk is ann:pa55word", "[hidden] is ann:[hidden]"},
		{"https://ann:pa55%20word@host/", "Basic YW5uOnBhNTUgd29yZA==, pa55 word", "Basic [hidden], [hidden]"},
		{"https://host/hooks/T0123ABCD?key=k%2Fey1&v=2", "no /hooks/T0123ABCD on host for k/ey1 or k%2Fey1, v=2", "no /hooks/[hidden] on host for [hidden] or [hidden], v=2"},
		{"postgres://ann:top@S3CRET@db/stock", "lookup S3CRET@db: no such host", "lookup [hidden]@db: no such host"},
		{"postgres://ann:10%/x#y@db/stock", "10%/x#y", "[hidden]"},
		{"postgres://db/stock2026?sslrootcert=/etc/ca.pem&password=S3CRET", "stock2026 /etc/ca.pem S3CRET", "stock2026 /etc/ca.pem [hidden]"},
		{"host=db.example password='two words' user=reader", "reader at db.example: two words", "reader at db.example: [hidden]"},
		{`{"auth": {"keys": ["S3CRET"], "pin": 12345678}, "v": 2}`, "auth S3CRET 12345678 2", "auth [hidden] [hidden] 2"},
		{"id=abc123; sid=S3CRET", "abc123 S3CRET", "[hidden] [hidden]"},
		{"whsec_QUJDREVG", "QUJDREVG", "[hidden]"},
	} {
		if got := secret.New(tt.secret).Redact(tt.text); got != tt.want {
			t.Errorf("with the secret %q:\n got %s\nwant %s", tt.secret, got, tt.want)
		}
	}
}

func TestRedactLeavesOrdinaryText(t *testing.T) {
	const text = "sverka: user stock sent 2 of 2026 codes as application/json in ru-RU to version 2026-01 with sslmode require"
	headers := map[string]string{"Accept": "application/json", "Accept-Language": "ru-RU", "X-Version": "2026-01", "X-Shard": "2"}
	r := secret.New("", "sverka", "2026", "postgres://stock:stock@db/stock?sslmode=require").With(secret.InHeaders(headers)...)
	if got := r.Redact(text); got != text {
		t.Error(got)
	}
}

func TestOverlappingSecretsLeaveNothing(t *testing.T) {
	first := secret.New("abcd1234")
	if got := first.With("1234wxyz").Redact("<abcd1234wxyz>"); got != "<[hidden]>" {
		t.Error(got)
	}
	if got := first.Redact("1234wxyz"); got != "1234wxyz" {
		t.Errorf("With changed its receiver: %s", got)
	}
}

func TestInCommand(t *testing.T) {
	r := secret.New(secret.InCommand([]string{"sign", "-pin", "12345678", "-passin", "pass:S3CRET", "--password=hunter2", "-in", "key.pem"})...)
	if got := r.Redact("12345678 S3CRET hunter2 key.pem"); got != "[hidden] [hidden] [hidden] key.pem" {
		t.Error(got)
	}
}
