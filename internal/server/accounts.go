package server

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/config"
	"sverka/internal/roster"
	"sverka/internal/server/apikey"
)

func (s *server) accountRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "listAccounts", Method: http.MethodGet, Path: "/v1/accounts", Summary: "The names of the accounts that the key may use",
	}, func(ctx context.Context, _ *struct{}) (*reply[list[string]], error) {
		return listOf(s.accountNames(ctx, ""))
	})
}

// AccountParam narrows a request to one account.
type AccountParam struct {
	Account string `json:"account,omitempty" query:"account" doc:"Only this account; by default all that the key may use"`
}

// accounts returns those that a request is about: the one that it names, or else all that its key may use.
func (s *server) accounts(ctx context.Context, named string) (roster.Set, error) {
	key := caller(ctx)
	switch {
	case named == "":
		return key.Accounts, nil
	case !key.Accounts.Has(named):
		return nil, limitedTo(key)
	}
	return roster.Set{named}, s.Accounts.Validate(ctx, named)
}

func limitedTo(key *apikey.Key) error {
	return huma.Error403Forbidden(fmt.Sprintf("key %s is limited to these accounts: %s", key.Name, strings.Join(key.Accounts, ", ")))
}

// accountNames is accounts, but it lists them even if they are all.
func (s *server) accountNames(ctx context.Context, named string) ([]string, error) {
	accounts, err := s.accounts(ctx, named)
	if err != nil || accounts != nil {
		return accounts, err
	}
	return s.Accounts.All(ctx)
}

// accountForNewCodes returns the account that a request names, or that its key implies. It is "" if neither does.
func (s *server) accountForNewCodes(ctx context.Context, named string) (string, error) {
	switch accounts, err := s.accounts(ctx, named); {
	case err != nil || accounts == nil:
		return "", err
	case len(accounts) == 1:
		return accounts[0], nil
	case accounts.Has(config.DefaultAccount):
		return config.DefaultAccount, nil
	default:
		return "", huma.Error422UnprocessableEntity("account must be one of " + strings.Join(accounts, ", "))
	}
}
