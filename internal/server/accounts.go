package server

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/server/apikey"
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

// limitedTo returns the reply to a request that names an account which its key may not use.
func limitedTo(key *apikey.Key) error {
	accounts := strings.Join(key.Accounts, ", ")
	return huma.Error403Forbidden(fmt.Sprintf("key %s is limited to these accounts: %s", key.Name, accounts))
}
