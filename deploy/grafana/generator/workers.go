package main

import "github.com/grafana/grafana-foundation-sdk/go/units"

var workerStates = graph{
	title: "What the workers wait for", queries: []query{total("sverka_workers", "state")}, stacked: true,
	help: "If none is idle or waits for the quota, more workers would go faster, unless they wait for the database.",
}

// workers follows a code from intake through the API to the database.
var workers = board{"workers", "workers, API and database", []row{
	{"Workers", []panel{
		workerStates,
		graph{title: "Codes in a batch", unit: units.Short, queries: []query{quantile(0.5, "sverka_batch_size_codes")}},
		graph{title: "Buckets per node", help: "The live nodes share 256.", queries: []query{total("sverka_node_buckets", "instance")}, stacked: true},
		graph{title: "Nodes by version", queries: []query{total("sverka_build_info", "version")}, stacked: true},
	}},
	{"API", []panel{
		graph{title: "Requests", unit: units.RequestsPerSecond, queries: []query{rate("sverka_api_requests_total", "result")}, stacked: true},
		graph{title: "Latency", help: "Without the wait for a turn.", unit: units.Seconds, queries: spread("sverka_api_request_duration_seconds")},
		graph{title: "Breaker", help: "At 1, no process asks the registry.", queries: []query{shared("sverka_breaker_open").as("open")}, stacked: true},
	}},
	{"Quota and token", []panel{
		graph{
			title: "Turns", help: "A late turn is given up: its process or the database was too busy.", unit: units.RequestsPerSecond,
			queries: []query{rate("sverka_quota_turns_total", "result"), shared("sverka_quota_requests_per_second").as("limit")},
		},
		graph{title: "Wait for a turn", unit: units.Seconds, queries: []query{quantile(0.99, "sverka_quota_wait_seconds", "rank")}},
		graph{
			title: "Token's time left", help: "A static token has none.", unit: units.Seconds,
			queries: []query{{expr: "max(sverka_token_expiry_timestamp_seconds) - time()"}},
		},
		graph{title: "Sign-ins in the last hour", queries: []query{total("increase(sverka_sign_ins_total[1h])", "result")}},
	}},
	{"Database", []panel{
		graph{title: "Claim", unit: units.Seconds, queries: spread("sverka_claim_duration_seconds")},
		graph{title: "Finish", unit: units.Seconds, queries: spread("sverka_finish_duration_seconds")},
		graph{title: "Connections", queries: []query{total("sverka_database_connections", "state"), total("sverka_database_connections_limit").as("limit")}},
	}},
	{"", []panel{
		graph{title: "Nodes that reach it", queries: []query{total("sverka_database_up").as("reach it"), total("sverka_build_info").as("all")}},
		graph{title: "Leases", help: "The batches in hand, of all processes.", queries: []query{shared("sverka_leases")}},
		graph{title: "Faults and rescues", unit: units.CountsPerSecond, queries: []query{
			rate("sverka_database_faults_total").as("database faults"),
			rate(`sverka_lease_renewals_total{result="failed"}`).as("failed renewals"),
			rate("sverka_rescued_codes_total").as("rescued codes"),
			rate("sverka_frozen_transactions_ended_total").as("frozen transactions ended"),
		}},
	}},
	{"Intake", []panel{
		graph{
			title: "Codes taken in", help: "By HTTP and the inbox; `sverka add` is not counted.", unit: units.CountsPerSecond,
			queries: []query{rate("sverka_intake_codes_total", "source", "result")}, stacked: true,
		},
		graph{title: "Time to take them in", unit: units.Seconds, queries: []query{
			quantile(0.99, "sverka_intake_duration_seconds", "source"),
			shared("sverka_inbox_oldest_age_seconds").as("oldest row in the inbox"),
		}},
		graph{
			title: "Backlog against its limit", help: "Above http.max_backlog, ordinary intake gets 429.", unit: units.PercentUnit,
			queries: []query{{expr: `max(sverka_backlog_codes{lane="new"}) / max(sverka_backlog_limit_codes)`}},
		},
		graph{title: "Refused with 429", unit: units.RequestsPerSecond, queries: []query{rate("sverka_intake_refusals_total")}},
	}},
	{"Checks", []panel{
		graph{title: "Verdicts", unit: units.CountsPerSecond, queries: []query{rate("sverka_check_verdicts_total", "verdict")}, stacked: true},
		graph{title: "Time to the last verdict", unit: units.Seconds, queries: spread("sverka_check_duration_seconds")},
		graph{title: "Checks running", queries: []query{total("sverka_checks_running")}},
	}},
	{"HTTP", []panel{
		graph{title: "Requests by status", unit: units.RequestsPerSecond, queries: []query{rate("sverka_http_requests_total", "code")}, stacked: true},
		graph{
			title: "Latency by route", help: "A request with ?wait= counts its wait.", unit: units.Seconds,
			queries: []query{quantile(0.99, "sverka_http_request_duration_seconds", "route")},
		},
		graph{title: "Waiting requests", queries: []query{
			total("sverka_http_waiting_requests").as("waiting"),
			total("sverka_http_waiting_requests_limit").as("limit"),
		}},
	}},
}}
