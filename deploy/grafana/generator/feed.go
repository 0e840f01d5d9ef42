package main

import "github.com/grafana/grafana-foundation-sdk/go/units"

// feed says how far behind everything is that follows the change feed.
var feed = board{"feed", "feed and indexes", []row{
	{"At a glance", []panel{
		figure{title: "Slowest consumer", unit: units.Seconds, query: shared("sverka_feed_lag_seconds"), colors: redFrom(3600)},
		figure{
			title: "Consumers that fell off", help: "Events were deleted before they read them.",
			query: total(shared("sverka_feed_fell_off", "consumer").expr), colors: redFrom(1),
		},
		figure{
			title: "Parked events", help: "A webhook's receiver refused them: see `sverka feed parked`.",
			query: total(shared("sverka_feed_parked_events", "consumer").expr), colors: redFrom(1),
		},
		figure{title: "Indexes built", unit: units.PercentUnit, query: query{expr: "min(sverka_index_build_ratio)"}},
	}},
	{"Consumers", []panel{
		graph{
			title: "Events written", help: "By the serving nodes.", unit: units.EventsPerSecond,
			queries: []query{rate(`sverka_outcomes_total{outcome=~"first_seen|changed"}`, "outcome")}, stacked: true,
		},
		graph{title: "Events unread", unit: units.Short, queries: []query{shared("sverka_feed_lag_events", "consumer")}},
		graph{title: "Age of the oldest unread", unit: units.Seconds, queries: []query{shared("sverka_feed_lag_seconds", "consumer")}},
	}},
	{"Webhooks", []panel{
		graph{title: "Requests", unit: units.RequestsPerSecond, queries: []query{rate("sverka_webhook_requests_total", "webhook", "result")}, stacked: true},
		graph{title: "Latency", unit: units.Seconds, queries: spread("sverka_webhook_request_duration_seconds", "webhook")},
		graph{title: "Parked events", unit: units.Short, queries: []query{shared("sverka_feed_parked_events", "consumer")}},
	}},
	{"Indexes", []panel{
		graph{title: "From an event to its entry", unit: units.Seconds, queries: spread("sverka_index_lag_seconds")},
		graph{title: "Events not yet indexed", unit: units.Short, queries: []query{shared("sverka_index_lag_events", "index")}},
		graph{title: "Built", unit: units.PercentUnit, queries: []query{shared("sverka_index_build_ratio", "index")}},
		graph{title: "Buckets visited per search", help: "Of 256, by GET /v1/find.", queries: spread("sverka_index_search_buckets")},
	}},
}}
