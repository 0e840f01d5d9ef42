package service

import (
	"context"
	"time"

	"sverka/internal/config"
	"sverka/internal/feed"
	"sverka/internal/feed/webhook"
	"sverka/internal/postgres"
)

const (
	feedPageSize = 500
	// feedPoll is how often a reader that follows the feed looks, if no notification comes.
	feedPoll = time.Second
)

// ReadFeed passes the consumer's next events to deliver, a page at a time, and acknowledges each
// page that it has taken. With follow it waits for more until ctx ends, and outlasts an outage of the database.
func (s *Service) ReadFeed(ctx context.Context, consumer feed.Consumer, filter feed.Filter, follow bool, deliver func([]feed.Event) error) error {
	pool, err := s.Database(ctx, MustExist)
	if err != nil {
		return err
	}
	if err := s.Roster().Validate(ctx, feed.AccountsOf(consumer.Name).Names()...); err != nil {
		return err
	}
	reader, err := consumer.Open(ctx, pool, feed.Options{Filter: filter, WaitForLease: true})
	if err != nil {
		return err
	}
	defer reader.Close()
	if !follow {
		return s.readToEnd(ctx, reader, deliver)
	}

	defer s.start(ctx, following, s.loops(""))()
	for {
		awaitNews := s.hub.Subscribe(postgres.Answers)
		if err := s.readToEnd(s.WithStatementTimeout(ctx), reader, deliver); err != nil && ctx.Err() == nil {
			if !postgres.IsUnavailable(err) {
				return err
			}
			s.Log.Warn("database fault; trying again", "error", err)
		}
		if !awaitNews(ctx, feedPoll) {
			return nil
		}
	}
}

func (s *Service) readToEnd(ctx context.Context, reader *feed.Reader, deliver func([]feed.Event) error) error {
	for {
		page, err := reader.Fetch(ctx, feedPageSize)
		if err != nil {
			return err
		}
		if err := deliver(page.Events); err != nil {
			return err
		}
		// What was delivered is acknowledged even while stopping, or it would come twice.
		if err := reader.Ack(s.WithStatementTimeout(context.WithoutCancel(ctx)), page.Cursor); err != nil || !page.More {
			return err
		}
	}
}

// Filter reads the conditions of a filter of the feed.
func (s *Service) Filter(c feed.Conditions) (feed.Filter, error) {
	return c.Parse(s.Policy(), s.Settings.TaxNumbers)
}

func (s *Service) buildWebhooks() error {
	s.webhooks = map[string]*webhook.Sender{}
	for name, c := range s.Settings.Webhooks {
		filter, err := s.Filter(feed.Conditions{
			Kinds: c.Kinds, Fields: c.Fields, Owner: c.Owner, ProductGroup: c.ProductGroup, InStock: c.InStock, Becomes: c.Becomes, From: c.From,
		})
		if err == nil {
			s.webhooks[name], err = webhook.New(webhook.Options{
				Name: name, URL: string(c.URL), Secret: string(c.Secret), Headers: c.Headers.Reveal(), CAFile: c.CAFile,
				Filter: filter, Stop: c.OnRefusal == "stop", BatchSize: c.BatchSize, Timeout: c.Timeout,
				Log: s.Log, Metrics: s.metrics,
			})
		}
		if err != nil {
			return &config.Error{Key: "webhooks." + name + ":", Problem: err.Error()}
		}
	}
	return nil
}
