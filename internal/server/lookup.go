package server

import (
	"context"
	"errors"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/history"
)

const maxLookupCodes = 1000

// lookupRequest only describes the body, which is read as a codesRequest.
type lookupRequest struct {
	Codes codeList `json:"codes" maxItems:"1000" nullable:"false"`
}

type lookupResult struct {
	Items []history.Latest `json:"items" nullable:"false" doc:"One for each line, in the same order"`
}

func (s *server) lookUpCodes(ctx context.Context, in *struct{ Upload }) (*reply[lookupResult], error) {
	entries, release, err := in.onlyCodes(s.uploads)
	if err != nil {
		return nil, err
	}
	defer release()
	var (
		codes  []string
		causes []error // for each line, why it is not a code
	)
	for entry, err := range entries {
		switch causes = append(causes, entry.Err); {
		case err != nil:
			return nil, err
		case len(causes) > maxLookupCodes:
			return nil, huma.Error413RequestEntityTooLarge("a look-up takes at most 1000 codes: split the list")
		case entry.Err == nil:
			codes = append(codes, entry.Code.CIS)
		}
	}
	found, err := history.LookUp(ctx, s.Pool, caller(ctx).Accounts, s.Policy, codes)
	if errors.Is(err, history.ErrTooLarge) {
		return nil, huma.Error413RequestEntityTooLarge(err.Error())
	} else if err != nil {
		return nil, err
	}
	items := make([]history.Latest, len(causes))
	for i, cause := range causes {
		if cause != nil {
			items[i] = history.Unreadable(cause)
		} else {
			items[i], found = found[0], found[1:]
		}
	}
	return &reply[lookupResult]{lookupResult{items}}, nil
}
