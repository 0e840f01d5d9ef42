package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/server/apikey"
)

// A handler answers the requests of one route. The key is the caller's, and has the route's scope.
type handler[In, Out any] func(ctx context.Context, key *apikey.Key, in *In) (*Out, error)

// route adds an operation that keys of the given scope may call.
func route[In, Out any](s *server, scope apikey.Scope, op huma.Operation, handle handler[In, Out]) {
	op.Security = []map[string][]string{{"key": {string(scope)}}}
	op.Middlewares = huma.Middlewares{requireScope(scope)}
	// An Upload reads its body itself. So huma gets the operation with no body, and the description gets it afterwards.
	upload := op.RequestBody
	op.RequestBody = nil
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		key := keyOf(ctx)
		out, err := handle(ctx, key, in)
		if err != nil {
			return nil, s.problem(ctx, withinKey(key, err))
		}
		return out, nil
	})
	if upload != nil {
		s.describeUpload(op, upload)
	}
}

// describeUpload adds a body to an operation's description. It changes a copy, because huma's handler reads the original.
func (s *server) describeUpload(op huma.Operation, body *huma.RequestBody) {
	path := s.api.OpenAPI().Paths[op.Path]
	original := &path.Post
	if op.Method == http.MethodPut {
		original = &path.Put
	}
	described := **original
	described.RequestBody = body
	*original = &described
}

// reply is a response's body, as huma wants it.
type reply[T any] struct{ Body T }

// replyOf turns the results of a call into those of a handler.
func replyOf[T any](body T, err error) (*reply[T], error) {
	return &reply[T]{body}, err
}

// list is the body of a list that has no pages.
type list[T any] struct {
	Items []T `json:"items" nullable:"false"`
}

// listOf is replyOf for a list.
func listOf[T any](items []T, err error) (*reply[list[T]], error) {
	return replyOf(list[T]{orEmpty(items)}, err)
}

// orEmpty returns an empty slice for a nil one, so that its JSON is [] and not null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
