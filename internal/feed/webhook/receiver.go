package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"sverka/internal/feed"
	"sverka/internal/httpclient"
	"sverka/internal/secret"
)

const (
	// More of a reply is read than is quoted, since a secret that is cut in two is not recognised.
	maxReplyBytes = 64 << 10
	maxQuoteBytes = 200
)

// errGone means that the receiver wants no more requests. Standard Webhooks tells the sender to disable the webhook then.
var errGone = errors.New("the receiver answered 410 Gone")

// refusal is a reply by which the receiver rejects the events themselves.
type refusal struct{ cause string }

func (r refusal) Error() string { return r.cause }

// unavailable is any other failure. The same request may succeed later.
type unavailable struct {
	error
	retryAfter time.Duration
}

// receiver is where requests go, with the secrets that they carry.
type receiver struct {
	url     string
	key     []byte
	headers map[string]string
	secrets secret.Redactor
}

// SetReceiver replaces the URL, the secret and the headers of the Options, from the next request on.
func (s *Sender) SetReceiver(url, webhookSecret string, headers map[string]string) error {
	key, err := secret.ParseWebhookKey(webhookSecret)
	if err != nil {
		return err
	}
	secrets := secret.New(secret.EncodedWebhookKey(webhookSecret)).
		With(secret.InURL(url)...).
		With(secret.InHeaders(headers)...)
	s.receiver.Store(&receiver{url: url, key: key, headers: headers, secrets: secrets})
	return nil
}

type payload struct {
	Type      string       `json:"type"`
	Timestamp time.Time    `json:"timestamp"`
	Data      []feed.Event `json:"data"`
}

// post sends events in one request, signed as Standard Webhooks specifies.
func (s *Sender) post(ctx context.Context, events []feed.Event) error {
	body, err := json.Marshal(payload{Type: "sverka.events", Timestamp: events[len(events)-1].At, Data: events})
	if err != nil {
		return err
	}
	to := s.receiver.Load()
	// The same events have the same id, so a receiver can detect a repeat.
	id := fmt.Sprintf("msg_%.16x", sha256.Sum256(body))
	now := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, to.key)
	fmt.Fprintf(mac, "%s.%s.", id, now)
	mac.Write(body)

	req, err := http.NewRequestWithContext(ctx, http.MethodPost, to.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the url cannot be used")
	}
	for name, value := range to.headers {
		req.Header.Set(name, value)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "sverka")
	req.Header.Set("Webhook-Id", id)
	req.Header.Set("Webhook-Timestamp", now)
	req.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))

	resp, err := s.client.Do(req)
	if err != nil {
		return unavailable{error: errors.New(httpclient.Cause(err))}
	}
	defer resp.Body.Close()
	reply, _ := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))

	switch resp.StatusCode {
	case http.StatusBadRequest, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return refusal{fmt.Sprintf("HTTP %d: %q", resp.StatusCode, to.quote(string(reply)))}
	case http.StatusGone:
		return errGone
	}
	if resp.StatusCode/100 == 2 {
		return nil
	}
	// A wrong key or address is not caused by an event, so a 401, a 404 or a redirect parks nothing.
	return unavailable{fmt.Errorf("HTTP %d", resp.StatusCode), httpclient.RetryAfter(resp.Header, time.Now())}
}

// quote returns the start of the receiver's reply, without the secrets that it may have repeated.
func (r *receiver) quote(reply string) string {
	reply = r.secrets.Redact(reply)
	return strings.TrimSpace(reply[:min(len(reply), maxQuoteBytes)])
}
