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
		OperationID: "readChanges",
		Method:      http.MethodGet,
		Path:        "/v1/changes",
		Summary:     "A consumer's next events",
		Description: "They come again until they are acknowledged. A cursor also passes the events that the filters left out. " +
			"With a key that may write, the first read creates the consumer. A key that may only read changes no consumer.",
	}, s.readChanges)
	route(s, apikey.Write, huma.Operation{
		OperationID: "ackChanges",
		Method:      http.MethodPost,
		Path:        "/v1/changes/ack",
		Summary:     "Acknowledge a page of events",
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

func (s *server) readChanges(ctx context.Context, key *apikey.Key, in *changesInput) (*reply[changes], error) {
	consumer := feed.Consumer{Name: in.Consumer, PartBy: in.PartBy}
	consumer.SetPart(in.Part)
	consumer, filter, err := s.cases.PrepareFeed(ctx, key.Caller(), consumer, in.Conditions)
	if err != nil {
		return nil, err
	}
	waiting, endWait, err := s.beginWait(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer endWait()
	var page feed.Page
	if key.MayWrite() {
		page, err = s.readAsConsumer(ctx, waiting, consumer, filter, in.Limit)
	} else {
		page, err = consumer.Peek(ctx, waiting, s.Pool, s.Hub, filter, in.Limit)
	}
	if err != nil {
		return nil, err
	}
	return replyOf(changes{Events: orEmpty(page.Events), Cursor: page.Cursor, More: page.More}, nil)
}

// readAsConsumer creates or splits the consumer if need be, and keeps other readers out until it returns.
func (s *server) readAsConsumer(ctx, waiting context.Context, consumer feed.Consumer, filter feed.Filter, limit int) (feed.Page, error) {
	reader, err := consumer.Open(ctx, s.Pool, feed.Options{Filter: filter})
	if err != nil {
		return feed.Page{}, err
	}
	defer reader.Close()
	return reader.LongPoll(ctx, waiting, s.Hub, limit)
}

type acknowledgement struct {
	Consumer string      `json:"consumer"`
	Cursor   feed.Cursor `json:"cursor"`
}

func (s *server) ackChanges(ctx context.Context, key *apikey.Key, in *struct{ Body acknowledgement }) (*struct{}, error) {
	consumer := feed.Consumer{Name: in.Body.Consumer, Part: 1, Parts: 1}
	consumer, _, err := s.cases.PrepareFeed(ctx, key.Caller(), consumer, feed.Conditions{})
	if err != nil {
		return nil, err
	}
	return nil, in.Body.Cursor.Ack(ctx, s.Pool, consumer.Name)
}
