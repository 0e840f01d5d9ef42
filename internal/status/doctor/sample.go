package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"sverka/api"
	"sverka/internal/config"
)

const (
	// maxSampleRequests is enough to get around a few codes for which the registry refuses a whole request.
	maxSampleRequests = 50
	runDoctor         = "Run `sverka doctor`, which says more. Its output may name your company."
)

// Sample asks the registry about some codes, and returns how its replies differ from what sverka expects.
// The findings are for a public bug report: they repeat no setting, no error's text and no value that could name anyone.
func (e *Examination) Sample(ctx context.Context, a config.Account, settings config.API, codes []string) []Finding {
	conn, _ := e.connect(ctx, a, settings)
	if conn.client == nil {
		return []Finding{{Part: "token", Result: Failed, Detail: "sverka cannot sign in", Fix: runDoctor}}
	}
	s := newSurvey()
	parts := [][]string{codes}
	for next := 0; next < len(parts); next++ {
		part := parts[next]
		err := ask(ctx, conn.client, settings.ProductGroup, part, s)
		fault, _ := errors.AsType[*api.Error](err)
		switch {
		case err == nil:
		case fault == nil || fault.Status == 0 || fault.Status == http.StatusOK:
			return []Finding{{Part: "lookup", Result: Failed, Detail: "no whole reply came, or it is not a JSON array", Fix: runDoctor}}
		case fault.Kind != api.Refused || fault.Status == http.StatusUnauthorized:
			return []Finding{{Part: "lookup", Result: Failed, Detail: fmt.Sprint("the reply has the HTTP status ", fault.Status), Fix: runDoctor}}
		case fault.Status != http.StatusNotFound && len(part) > 1 && len(parts)+2 <= maxSampleRequests:
			parts = append(parts, part[:len(part)/2], part[len(part)/2:])
		default:
			s.outcomes[fmt.Sprint("HTTP ", fault.Status)] += len(part)
		}
	}
	return s.findings(len(codes))
}

// ask makes one look-up, and gives its reply to the survey as it arrives.
func ask(ctx context.Context, client *api.Client, productGroup string, codes []string, s *survey) error {
	request := api.Request{Path: "/cises/info"}
	request.JSON, _ = json.Marshal(codes)
	if productGroup != "" {
		request.Query = url.Values{"pg": {productGroup}}
	}
	reply, w := io.Pipe()
	defer reply.Close()
	go func() { w.CloseWithError(client.Call(ctx, request, w)) }()
	return s.read(reply, codes)
}
