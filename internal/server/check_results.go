package server

import (
	"context"

	"sverka/internal/check"
	"sverka/internal/check/delivery"
	"sverka/internal/code/rules"
	"sverka/internal/report"
	"sverka/internal/report/words"
	"sverka/internal/server/apikey"
)

// ItemFilter is the part of a request that chooses a check's lines.
type ItemFilter struct {
	Verdict verdictParam `query:"verdict" doc:"Only the lines with this verdict"`
	Reason  reasonParam  `query:"reason" doc:"Only the lines with this reason"`
	Find    string       `query:"find" maxLength:"100" doc:"Only the lines whose code or product holds this text. Leave a crypto tail out"`
}

func (f ItemFilter) filter() check.ItemFilter {
	return check.ItemFilter{Verdict: rules.Verdict(f.Verdict), Reason: rules.Reason(f.Reason), Find: f.Find}
}

type itemsInput struct {
	CheckPath
	Paging
	ItemFilter
}

type items struct {
	Items []check.Item `json:"items" nullable:"false"`
	Next  *string      `json:"next"`
}

// finishedCheck returns the check, or a 409 if it is still running. A caller could otherwise
// mistake a partial result for the complete one. If it has scans, it rests on the newest answers.
func (s *server) finishedCheck(ctx context.Context, key *apikey.Key, path CheckPath) (*check.Check, error) {
	noWait, cancel := context.WithTimeout(ctx, 0)
	defer cancel()
	return s.readFinished(ctx, key, path, func() (*check.Check, error) { return s.desk.Wait(ctx, noWait, path.ID) })
}

// continuedCheck is finishedCheck for the pages after the first, which do not compare all lines again.
func (s *server) continuedCheck(ctx context.Context, key *apikey.Key, path CheckPath) (*check.Check, error) {
	return s.readFinished(ctx, key, path, func() (*check.Check, error) { return s.desk.Read(ctx, path.ID) })
}

// storedCheck is finishedCheck without the scans.
func (s *server) storedCheck(ctx context.Context, key *apikey.Key, path CheckPath) (*check.Check, error) {
	return s.readFinished(ctx, key, path, func() (*check.Check, error) { return s.Checks.Read(ctx, path.ID) })
}

func (s *server) readFinished(
	ctx context.Context, key *apikey.Key, path CheckPath, readWithScans func() (*check.Check, error),
) (*check.Check, error) {
	found, err := s.findCheck(ctx, key, path)
	if err != nil {
		return nil, err
	}
	if _, isScanned := found.ScanRows(); isScanned {
		if found, err = readWithScans(); err != nil {
			return nil, err
		}
	}
	if !found.Done() {
		return nil, check.ErrRunning
	}
	return found, nil
}

func (s *server) readItems(ctx context.Context, key *apikey.Key, in *itemsInput) (*reply[items], error) {
	read := s.finishedCheck
	if in.Next != "" {
		read = s.continuedCheck
	}
	found, err := read(ctx, key, in.CheckPath)
	if err != nil {
		return nil, err
	}
	from, err := in.startNumber()
	if err != nil {
		return nil, err
	}
	page, next, err := s.Checks.Items(ctx, found, in.filter(), from)
	return replyOf(items{Items: page, Next: nextNumber(next)}, err)
}

type goodsInput struct {
	CheckPath
	Quick bool `query:"quick" doc:"Leave out what the scans change. The lines are then there while scans wait for the registry, too"`
}

func (s *server) readGoods(ctx context.Context, key *apikey.Key, in *goodsInput) (*reply[list[delivery.Goods]], error) {
	read := s.finishedCheck
	if in.Quick {
		read = s.storedCheck
	}
	found, err := read(ctx, key, in.CheckPath)
	if err != nil {
		return nil, err
	}
	return listOf(s.Checks.Goods(ctx, found))
}

func (s *server) countReasons(ctx context.Context, key *apikey.Key, in *CheckPath) (*reply[list[check.ReasonCount]], error) {
	found, err := s.finishedCheck(ctx, key, *in)
	if err != nil {
		return nil, err
	}
	return listOf(s.Checks.CountReasons(ctx, found))
}

type reasonsInput struct {
	Lang     words.Lang `query:"lang" enum:"en,ru" default:"en"`
	Outgoing bool       `query:"outgoing" doc:"The words for the seller, as for a check that has outgoing"`
}

func listReasons(_ context.Context, _ *apikey.Key, in *reasonsInput) (*reply[list[report.Explanation]], error) {
	var all []report.Explanation
	for _, reason := range rules.Reasons {
		all = append(all, report.Explain(reason, words.Voice{Lang: in.Lang, Outgoing: in.Outgoing}))
	}
	return listOf(all, nil)
}
