package service

import (
	"testing"

	"sverka/internal/config"
)

func TestSimulatingKeepsNothingThatReachesARealSystem(t *testing.T) {
	given := config.Default()
	given.Database.URL, given.API.URL, given.API.Headers = "postgres://db/stock", "https://registry", config.Headers{"X-Key": "key"}
	given.Token = config.Token{Mode: "gateway", URL: "https://gateway"}
	given.Webhooks["shop"] = &config.Webhook{}
	given.API.RequestsPerSecond = 3

	c := New(Options{Settings: given, Simulate: true}).Settings
	if c.Database.URL != "" || c.API.URL != "" || c.Token.URL != "" || len(c.API.Headers)+len(c.Webhooks) > 0 || c.API.RequestsPerSecond != 3 {
		t.Errorf("%+v", c)
	}
}
