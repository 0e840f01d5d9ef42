package api_test

import (
	"strings"
	"testing"

	"sverka/api"
)

func TestAnEchoedHeaderIsHidden(t *testing.T) {
	headers := map[string]string{"X-Api-Key": "Key S3CRET-of-the-proxy"}
	// The key lies across the place where the words are cut.
	words := strings.Repeat("x", 387) + " S3CRET-of-the-proxy"
	want := strings.Replace(words, "S3CRET-of-the-proxy", "[hidden]", 1)

	client := newClient(t, &tokens{}, api.Options{URL: serve(t, reply(500, `{"message": "`+words+`"}`)), Headers: headers})
	_, err := client.Lookup(t.Context(), codesOf(codeA))
	wantError(t, err, api.Unavailable, want)

	item := `[{"cisInfo": {"requestedCis": "A"}, "errorCode": "504", "errorMessage": "` + words + `"}]`
	client = newClient(t, &tokens{}, api.Options{URL: serve(t, reply(200, item)), Headers: headers})
	answers, err := client.Lookup(t.Context(), codesOf("A"))
	if err != nil || answers[0].Failure.Detail != want {
		t.Errorf("got %+v, %v", answers, err)
	}
}
