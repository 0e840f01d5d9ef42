package server

import (
	"context"

	"sverka/internal/feed/index"
	"sverka/internal/server/apikey"
)

type findInput struct {
	Index string `query:"index" required:"true" enum:"parent,gtin,owner_inn"`
	Value string `query:"value" required:"true" maxLength:"200"`
	Paging
}

type findResult struct {
	Items []index.Hit    `json:"items" nullable:"false"`
	Next  *string        `json:"next"`
	Index index.Progress `json:"index" doc:"While it is building or lags, codes may be missing"`
}

func (s *server) findCodes(ctx context.Context, key *apikey.Key, in *findInput) (*reply[findResult], error) {
	from, err := in.startNumber()
	if err != nil {
		return nil, err
	}
	x, err := index.Open(ctx, s.Pool, in.Index)
	if err != nil {
		return nil, err
	}
	progress, err := x.Progress(ctx)
	if err != nil {
		return nil, err
	}
	page, err := x.Find(ctx, key.Within(), in.Value, from)
	if err != nil {
		return nil, err
	}
	s.metrics.searchBuckets.Observe(float64(page.Buckets))
	return replyOf(findResult{Items: page.Hits, Next: nextNumber(page.Next), Index: progress}, nil)
}
