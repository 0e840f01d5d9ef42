package httpclient

import (
	"math"
	"net/http"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{"", "", 0},
		{"120", "", 2 * time.Minute},
		{"-5", "", 0},
		{"soon", "", 0},
		{"99999999999999999999", "", math.MaxUint32 * time.Second},
		{"Fri, 25 Dec 2026 09:00:30 GMT", "", 30 * time.Second},
		{"Fri, 25 Dec 2026 08:00:00 GMT", "", 0},
		{"Fri, 25 Dec 2026 08:00:45 GMT", "Fri, 25 Dec 2026 08:00:00 GMT", 45 * time.Second},
		{"Fri, 31 Dec 9999 23:59:59 GMT", "", math.MaxInt64},
	} {
		if got := RetryAfter(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now); got != c.want {
			t.Errorf("Retry-After %q with Date %q: got %v, want %v", c.value, c.date, got, c.want)
		}
	}
}
