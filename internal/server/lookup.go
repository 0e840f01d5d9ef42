package server

import (
	"bytes"
	"context"
	"fmt"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/lookup"
	"sverka/internal/server/apikey"
)

const maxLookupCodes = 1000

// lookupRequest only describes the body, which is read as a codesRequest.
type lookupRequest struct {
	Codes codeList `json:"codes" maxItems:"1000" nullable:"false"`
}

type lookupResult struct {
	Items []lookup.Latest `json:"items" nullable:"false" doc:"One for each line, in the same order"`
}

// writtenJSON is a reply that is already JSON. It saves the pass in which encoding/json would check the text again.
type writtenJSON struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Body        []byte
}

// lookUpCodes returns the last known state of each line's code. It never asks the registry.
func (s *server) lookUpCodes(ctx context.Context, key *apikey.Key, in *struct{ Upload }) (*writtenJSON, error) {
	in.everyText = true
	entries, release, err := in.openCodes(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	var (
		codes  []string
		causes []error // for each line, why it is not a code
	)
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if len(causes) == maxLookupCodes {
			return nil, huma.Error413RequestEntityTooLarge("a look-up takes at most 1000 codes: split the list")
		}
		causes = append(causes, entry.Err)
		if entry.Err == nil {
			codes = append(codes, entry.Typed())
		}
	}
	found, err := s.latest.LookUp(ctx, key.Within(), codes)
	if err != nil {
		return nil, err
	}
	items := make([][]byte, len(causes))
	for i, cause := range causes {
		if cause != nil {
			items[i], err = lookup.Unreadable(cause).MarshalJSON()
		} else {
			items[i], err = found[0].MarshalJSON()
			found = found[1:]
		}
		if err != nil {
			return nil, err
		}
	}
	body := fmt.Appendf(nil, `{"items":[%s]}`+"\n", bytes.Join(items, []byte(",")))
	return &writtenJSON{ContentType: "application/json", Body: body}, nil
}
