package token_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sverka/api"
	"sverka/internal/testkit/pgtest"
	"sverka/token"
)

// cryptcp stands in for CryptoPro's program. As that does, it works on files, and prints its messages on standard output.
const cryptcp = `#!/bin/sh
echo 'CryptCP 5.0 (c) "Crypto-Pro"'
fail() { printf 'Error: %s\n\n[ErrorCode: %s]\n' "$1" "$2"; exit 1; }
[ "$1" = -sign ] || fail "No such command." 0x200001f9
shift
form=PEM
while [ $# -gt 2 ]; do
  case $1 in
    -der) form=DER ;;
    -norev) ;;
    -thumbprint) thumbprint=$2; shift ;;
    -pin) pin=$2; shift ;;
    *) fail "Unknown option." 0x200001f9 ;;
  esac
  shift
done
[ "$thumbprint" = abc123 ] || fail "Can not find certificates." 0x2000012d
[ -n "$pin" ] || read -r pin
[ "$pin" = "12 34" ] || fail "Wrong PIN." 0x8010006b
SIGN -outform $form -in "$1" -out "$2" && echo '[ErrorCode: 0x00000000]'
`

func TestTheCryptoProScript(t *testing.T) {
	certificate, sign := gostKey(t)
	registry, dir, temporary := trusting(t, certificate), t.TempDir(), t.TempDir()
	write := func(name, text string) string {
		pgtest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
		return filepath.Join(dir, name)
	}
	t.Setenv("CRYPTCP", write("cryptcp", strings.Replace(cryptcp, "SIGN", strings.Join(sign, " "), 1)))
	t.Setenv("TMPDIR", temporary)
	const script = "../deploy/package/sverka-sign-cryptopro"
	try := func(args ...string) error {
		_, err := signIn(t, registry, token.SignInOptions{Command: append([]string{script}, args...)})
		return err
	}
	pin := write("pin", "12 34\r\n")
	pgtest.Must(t, try("abc123", pin))
	pgtest.Must(t, try("abc123", pin, "-norev"))
	wantFault(t, try("other", pin), api.Misconfigured, "Can not find certificates. [ErrorCode: 0x2000012d]")
	wantFault(t, try("abc123"), api.Misconfigured, "Wrong PIN")
	wantFault(t, try("abc123", pin+".txt"), api.Misconfigured, "[hidden]: No such file")
	wantFault(t, try(), api.Misconfigured, "usage")
	left, err := os.ReadDir(temporary)
	pgtest.Must(t, err)
	pgtest.Equal(t, "temporary files left", len(left), 0)
}
