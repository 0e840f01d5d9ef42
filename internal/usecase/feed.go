package usecase

import (
	"context"

	"sverka/internal/feed"
)

// A FeedRequestError says that a consumer or a filter is wrong. Its text is a whole sentence.
type FeedRequestError struct{ Err error }

func (e FeedRequestError) Error() string { return e.Err.Error() }

// PrepareFeed validates a request to read the feed. It returns the consumer under the name that it
// has for the caller, and the filter. So a limited caller can neither read nor move another's consumer.
func (c *Cases) PrepareFeed(
	ctx context.Context, caller Caller, consumer feed.Consumer, conditions feed.Conditions,
) (feed.Consumer, feed.Filter, error) {
	if err := consumer.Validate(); err != nil {
		return consumer, feed.Filter{}, FeedRequestError{err}
	}
	filter, err := conditions.Parse(c.Judge.Policy, c.ours(caller))
	if err != nil {
		return consumer, filter, FeedRequestError{err}
	}
	namedAccounts := feed.AccountsOf(consumer.Name)
	name, allowed := feed.NameWithin(caller.Accounts, consumer.Name)
	if !allowed {
		return consumer, filter, ErrAccountDenied
	}
	consumer.Name = name
	known, err := c.Open(ctx, mustExist)
	if err != nil {
		return consumer, filter, err
	}
	return consumer, filter, known.Validate(ctx, namedAccounts.Names()...)
}
