package usecase

import (
	"sverka/internal/check"
	"sverka/internal/code/inn"
	"sverka/internal/message"
	"sverka/internal/queue"
)

// ParseCheck validates a request for a check, and returns it ready to be submitted.
// The given Owners are as a user wrote them, so they may hold the word "ours".
//
// It does not submit the check: a route leaves it to the daemon, while a command may have to run it itself.
func (c *Cases) ParseCheck(caller Caller, req check.Request) (check.Request, error) {
	owners, err := inn.ParseList(req.Owners, c.ours(caller))
	if err != nil {
		return req, FieldError{"owner", err}
	}
	req.Owners = owners
	req.Side.Within, req.Side.Everyone = caller.Accounts.Names(), caller.Accounts.IsEveryone()
	if err := queue.ValidateRef(req.Ref); err != nil {
		return req, FieldError{"ref", err}
	}
	if req.MaxAge < 0 {
		return req, FieldError{"max_age", message.New("negative", "must not be negative")}
	}
	return req, nil
}
