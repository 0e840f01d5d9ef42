package main

import "github.com/grafana/grafana-foundation-sdk/go/units"

// feed shows how far consumers, webhooks and indexes are behind the change feed.
var feed = board{"feed", "feed and indexes", []row{
	{"Overview", []panel{
		figure{
			title:  "Longest consumer lag",
			unit:   units.Seconds,
			query:  shared("sverka_feed_lag_seconds"),
			colors: redFrom(3600),
		},
		figure{
			title: "Consumers that lost events", help: "Events were deleted before these consumers read them.",
			query: total(shared("sverka_feed_fell_off", "consumer").expr), colors: redFrom(1),
		},
		figure{
			title: "Parked events", help: "Events that a webhook's receiver refused. See `sverka feed parked`.",
			query: total(shared("sverka_feed_parked_events", "consumer").expr), colors: redFrom(1),
		},
		figure{title: "Indexes built", unit: units.PercentUnit, query: query{expr: "min(sverka_index_build_ratio)"}},
	}},
	{"Consumers", []panel{
		graph{
			title: "Events written", help: "Only events written by daemons are counted.", unit: units.EventsPerSecond,
			queries: []query{rate(`sverka_outcomes_total{outcome=~"first_seen|changed"}`, "outcome")}, stacked: true,
		},
		graph{title: "Unread events", unit: units.Short, queries: []query{shared("sverka_feed_lag_events", "consumer")}},
		graph{
			title:   "Age of the oldest unread event",
			unit:    units.Seconds,
			queries: []query{shared("sverka_feed_lag_seconds", "consumer")},
		},
	}},
	{"Webhooks", []panel{
		graph{
			title:   "Requests",
			unit:    units.RequestsPerSecond,
			queries: []query{rate("sverka_webhook_requests_total", "webhook", "result")},
			stacked: true,
		},
		graph{title: "Latency", unit: units.Seconds, queries: medianAndP99("sverka_webhook_request_duration_seconds", "webhook")},
		graph{title: "Parked events", unit: units.Short, queries: []query{shared("sverka_feed_parked_events", "consumer")}},
	}},
	{"Indexes", []panel{
		graph{title: "Time until an event is indexed", unit: units.Seconds, queries: medianAndP99("sverka_index_lag_seconds")},
		graph{title: "Events not yet indexed", unit: units.Short, queries: []query{shared("sverka_index_lag_events", "index")}},
		graph{title: "Build progress", unit: units.PercentUnit, queries: []query{shared("sverka_index_build_ratio", "index")}},
		graph{
			title:   "Buckets read per search",
			help:    "How many of the 256 buckets one GET /v1/find reads.",
			queries: medianAndP99("sverka_index_search_buckets"),
		},
	}},
}}
