package usecase

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"sverka/internal/check"
	"sverka/internal/roster"
	"sverka/internal/testkit/pgtest"
)

// The tests of the commands and of the routes run the use cases on a database. These are of the rules that need none.

func TestWhoseAccountGetsNewCodes(t *testing.T) {
	t.Parallel()
	known := roster.Roster{Configured: []string{"dairy", "default", "water"}}
	for _, c := range []struct {
		allowed     roster.Set
		named, want string
	}{
		{roster.Everyone, "", ""},
		{roster.Everyone, "dairy", "dairy"},
		{roster.SetOf("dairy"), "", "dairy"},
		{roster.SetOf("dairy", "default"), "", "default"},
		{roster.SetOf("dairy", "water"), "water", "water"},
		{roster.SetOf("dairy", "water"), "", "account must be one of dairy, water"},
		{roster.Set{}, "water", ErrAccountDenied.Error()},
		{roster.SetOf("dairy"), "water", ErrAccountDenied.Error()},
		{roster.SetOf("dairy"), "unknown", ErrAccountDenied.Error()},
	} {
		got, err := Caller{Accounts: c.allowed}.AccountForNewCodes(t.Context(), known, c.named)
		if err != nil {
			got = err.Error()
		}
		pgtest.Equal(t, strings.Join(c.allowed.Names(), ",")+" naming "+c.named, got, c.want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestAWrongRequestNamesItsFieldAndOpensNoDatabase(t *testing.T) {
	t.Parallel()
	cases := &Cases{Open: func(context.Context, bool) (roster.Roster, error) {
		return roster.Roster{}, errors.New("the database was opened")
	}}
	ctx := t.Context()
	var anyone Caller
	for field, err := range map[string]error{
		"ref":          errorOf(cases.Add(ctx, anyone, AddRequest{Ref: "\x00"})),
		"scheduled_at": errorOf(cases.Add(ctx, anyone, AddRequest{ScheduledAt: time.Unix(1<<40, 0)})),
		"owner":        errorOf(cases.ParseCheck(anyone, check.Request{Owners: []string{"77"}})),
		"max_age":      errorOf(cases.ParseCheck(anyone, check.Request{MaxAge: -1})),
		"place":        errorOf(cases.ChangeStock(ctx, anyone, StockRequest{Action: LoadStock, Place: " "})),
		"for":          errorOf(cases.Pause(ctx, anyone, PauseRequest{For: new(time.Duration(0))})),
		"note":         errorOf(cases.Accept(ctx, anyone, AcceptRequest{})),
		"reason":       errorOf(cases.Accept(ctx, anyone, AcceptRequest{Note: "known", Reasons: []string{"odd"}})),
		"older_than":   cases.Reconcile(ctx, anyone, DiscrepancyQuery{OlderThan: "long"}, nil),
	} {
		if wrong, _ := errors.AsType[FieldError](err); wrong.Field != field {
			t.Errorf("a wrong %s gave %v", field, err)
		}
	}
}
