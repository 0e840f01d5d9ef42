package usecase

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/batch"
	"sverka/internal/control"
)

// Lanes are the names of all lanes.
var Lanes = []string{string(batch.New), string(batch.Recheck)}

// A LaneRequest says which work to pause or resume, and why.
type LaneRequest struct {
	// Account is "" for all that the caller may use, and Lane is "" for both.
	Account, Lane string
	Reason        string
}

// A PauseRequest asks to stop work in every process.
type PauseRequest struct {
	LaneRequest
	// For, if set, ends the pause after that time.
	For *time.Duration
}

// A ResumeRequest asks to let paused work go on.
type ResumeRequest struct {
	LaneRequest
	// AcceptNotFound and AcceptChanges are as in control.Request.
	AcceptNotFound, AcceptChanges bool
}

// Pause stops lanes, and returns the names of the accounts that it has paused.
func (c *Cases) Pause(ctx context.Context, caller Caller, req PauseRequest) (accounts []string, err error) {
	if req.For != nil && *req.For <= 0 {
		return nil, FieldError{"for", errors.New("must be longer than 0s")}
	}
	pool, change, err := c.openLanes(ctx, caller, req.LaneRequest)
	if err != nil {
		return nil, err
	}
	if req.For != nil {
		change.For = *req.For
	}
	return change.Accounts, change.Pause(ctx, pool)
}

// Resume lets lanes work again, and returns the names of the accounts that it has resumed.
func (c *Cases) Resume(ctx context.Context, caller Caller, req ResumeRequest) (accounts []string, err error) {
	pool, change, err := c.openLanes(ctx, caller, req.LaneRequest)
	if err != nil {
		return nil, err
	}
	change.AcceptNotFound = req.AcceptNotFound
	change.AcceptChanges = req.AcceptChanges
	return change.Accounts, change.Resume(ctx, pool)
}

// openLanes opens the database, and returns the request with all its accounts and lanes named.
func (c *Cases) openLanes(ctx context.Context, caller Caller, req LaneRequest) (*pgxpool.Pool, control.Request, error) {
	pool, accounts, err := c.openScopeByName(ctx, caller, req.Account)
	if err != nil {
		return nil, control.Request{}, err
	}
	change := control.Request{Accounts: accounts, Lanes: Lanes, By: caller.Name, Reason: req.Reason}
	if req.Lane != "" {
		change.Lanes = []string{req.Lane}
	}
	return pool, change, nil
}
