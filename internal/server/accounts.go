package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/message"
	"sverka/internal/roster"
	"sverka/internal/server/apikey"
	"sverka/internal/usecase"
)

func (s *server) accountRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "listAccounts",
		Method:      http.MethodGet,
		Path:        "/v1/accounts",
		Summary:     "The names of the accounts that the key may use",
	}, s.listAccounts)
}

func (s *server) listAccounts(ctx context.Context, key *apikey.Key, _ *struct{}) (*reply[list[string]], error) {
	return listOf(s.cases.Accounts(ctx, key.Caller()))
}

// AccountParam narrows a request to one account.
type AccountParam struct {
	Account string `json:"account,omitempty" query:"account" doc:"Only this account; by default all that the key may use"`
}

// withinKey returns an error as the key's holder may see it. For a limited key, it names no other account.
func withinKey(key *apikey.Key, err error) error {
	if key.Accounts == nil {
		return err
	}
	unknown, isUnknown := errors.AsType[roster.UnknownError](err)
	switch {
	case errors.Is(err, usecase.ErrAccountDenied):
		return limitedTo(key)
	case isUnknown:
		return huma.Error422UnprocessableEntity(fmt.Sprintf("the account %.40q is not in the settings: tell the administrator", unknown.Name))
	case is[usecase.NoTaxNumberError](err):
		return usecase.NoTaxNumberError{Err: message.New("needs_tax_number", "the settings lack a tax number: tell the administrator")}
	}
	return err
}

// limitedTo returns the reply to a request that names an account which its key may not use.
func limitedTo(key *apikey.Key) error {
	accounts := strings.Join(key.Accounts, ", ")
	return huma.Error403Forbidden(fmt.Sprintf("key %s is limited to these accounts: %s", key.Name, accounts))
}
