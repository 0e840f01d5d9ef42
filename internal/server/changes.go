package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"sverka/internal/feed"
	"sverka/internal/server/apikey"
)

func (s *server) changeRoutes() {
	route(s, apikey.Read, huma.Operation{
		OperationID: "readChanges", Method: http.MethodGet, Path: "/v1/changes", Summary: "A consumer's next events",
		Description: "They come again until they are acknowledged. A cursor also passes the events that the filters left out.",
	}, s.readChanges)
	route(s, apikey.Write, huma.Operation{
		OperationID: "ackChanges", Method: http.MethodPost, Path: "/v1/changes/ack", Summary: "Acknowledge a page of events",
	}, s.ackChanges)
}

type changesInput struct {
	Consumer string `query:"consumer" required:"true" doc:"NAME, or NAME@ACCOUNT,ACCOUNT for the events of those accounts alone. A limited key's own accounts are implied"`
	Limit    int    `query:"limit" minimum:"1" maximum:"10000" default:"1000" doc:"A page of large events has fewer, so read on until one is empty"`
	Part     string `query:"part" default:"1/1" doc:"Read part I/N of the stream"`
	PartBy   string `query:"part_by" doc:"Split the stream by this field instead of by bucket"`
	WaitParam
	feed.Conditions
}

type changes struct {
	Events []feed.Event `json:"events" nullable:"false"`
	Cursor feed.Cursor  `json:"cursor" doc:"Acknowledges these events"`
	More   bool         `json:"more" doc:"The feed goes on after this page. With filters, that can be so after an empty page"`
}

func (s *server) readChanges(ctx context.Context, in *changesInput) (*reply[changes], error) {
	consumer := feed.Consumer{Name: in.Consumer, PartBy: in.PartBy}
	consumer.SetPart(in.Part)
	if err := s.resolveConsumer(ctx, &consumer); err != nil {
		return nil, err
	}
	filter, err := in.Parse(s.Policy, s.TaxNumbers)
	if err != nil {
		return nil, huma.Error422UnprocessableEntity(err.Error())
	}
	var page feed.Page
	err = s.wait(ctx, in.WaitParam, func(waiting context.Context) error {
		reader, err := consumer.Open(ctx, s.Pool, feed.Options{Filter: filter})
		if err != nil {
			return err
		}
		defer reader.Close()
		page, err = reader.LongPoll(ctx, waiting, s.Hub, in.Limit, caller(ctx).Scope.Allows(apikey.Write))
		return err
	})
	return &reply[changes]{changes{append([]feed.Event{}, page.Events...), page.Cursor, page.More}}, err
}

type acknowledgement struct {
	Consumer string      `json:"consumer"`
	Cursor   feed.Cursor `json:"cursor"`
}

func (s *server) ackChanges(ctx context.Context, in *struct{ Body acknowledgement }) (*struct{}, error) {
	consumer := feed.Consumer{Name: in.Body.Consumer, Part: 1, Parts: 1}
	if err := s.resolveConsumer(ctx, &consumer); err != nil {
		return nil, err
	}
	return nil, in.Body.Cursor.Ack(ctx, s.Pool, consumer.Name)
}

// resolveConsumer validates a consumer, and gives it the name that it has for the request's key.
func (s *server) resolveConsumer(ctx context.Context, c *feed.Consumer) error {
	if err := c.Validate(); err != nil {
		return huma.Error422UnprocessableEntity(err.Error())
	}
	name, allowed := feed.NameWithin(caller(ctx).Accounts, c.Name)
	if !allowed {
		return limitedTo(caller(ctx))
	}
	named := feed.AccountsOf(c.Name)
	c.Name = name
	return s.Accounts.Validate(ctx, named...)
}
