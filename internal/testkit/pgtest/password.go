package pgtest

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
)

// quickVerifier returns a password in the form in which PostgreSQL stores it for SCRAM (RFC 7677),
// but hashed once instead of 4096 times. The tests connect thousands of times, and the race detector
// makes each hash slow. A random password is as hard to guess either way.
func quickVerifier(password string) string {
	const salt = "sverka's tests"
	sign := func(key []byte, text string) []byte {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(text))
		return mac.Sum(nil)
	}
	salted, _ := pbkdf2.Key(sha256.New, password, []byte(salt), 1, sha256.Size) // Only a bad key length fails.
	storedKey := sha256.Sum256(sign(salted, "Client Key"))
	serverKey := sign(salted, "Server Key")
	encode := base64.StdEncoding.EncodeToString
	return fmt.Sprintf("SCRAM-SHA-256$1:%s$%s:%s", encode([]byte(salt)), encode(storedKey[:]), encode(serverKey))
}
