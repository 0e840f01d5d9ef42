package postgres

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"
)

// A numberedQuery is a statement with $1, $2… in place of its parameters' names, and the names in that order.
type numberedQuery struct {
	text  string
	names []any
}

// numberedQueries holds one for each statement. Otherwise pgx would parse the text at each call, which costs as much as a small statement.
var numberedQueries sync.Map

// number returns the statement and its arguments by position. It leaves it to pgx to report arguments that do not fit.
func number(query string, args pgx.StrictNamedArgs) (string, []any) {
	cached, isKnown := numberedQueries.Load(query)
	if !isKnown {
		ownNames := pgx.StrictNamedArgs{}
		for name := range args {
			ownNames[name] = name
		}
		text, names, err := ownNames.RewriteQuery(context.Background(), nil, query, nil)
		if err != nil {
			return query, []any{args}
		}
		cached, _ = numberedQueries.LoadOrStore(query, numberedQuery{text, names})
	}
	numbered := cached.(numberedQuery)
	values := make([]any, 0, len(args))
	for _, name := range numbered.names {
		if value, isGiven := args[name.(string)]; isGiven {
			values = append(values, value)
		}
	}
	if len(values) != len(numbered.names) || len(values) != len(args) {
		return query, []any{args}
	}
	return numbered.text, values
}
