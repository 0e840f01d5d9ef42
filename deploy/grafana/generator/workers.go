package main

import "github.com/grafana/grafana-foundation-sdk/go/units"

var workerStates = graph{
	title: "What the workers wait for", queries: []query{total("sverka_workers", "state")}, stacked: true,
	help: "More workers help only if the workers mostly wait for the API.",
}

// workers shows each step of the work: adding codes, asking the registry and storing its answers.
var workers = board{"workers", "workers, API and database", []row{
	{"Workers", []panel{
		workerStates,
		graph{title: "Codes in a batch", unit: units.Short, queries: []query{quantile(0.5, "sverka_batch_size_codes")}},
		graph{
			title:   "Buckets per node",
			help:    "The live daemons divide 256 buckets among them.",
			queries: []query{total("sverka_node_buckets", "instance")},
			stacked: true,
		},
		graph{title: "Nodes by version", queries: []query{total("sverka_build_info", "version")}, stacked: true},
	}},
	{"API", []panel{
		graph{
			title:   "Requests",
			unit:    units.RequestsPerSecond,
			queries: []query{rate("sverka_api_requests_total", "result")},
			stacked: true,
		},
		graph{
			title:   "Latency",
			help:    "The wait for a request slot is not included.",
			unit:    units.Seconds,
			queries: medianAndP99("sverka_api_request_duration_seconds"),
		},
		graph{
			title:   "Circuit breaker",
			help:    "The value is 1 while the circuit breaker is open. Only probes go to the registry then.",
			queries: []query{shared("sverka_breaker_open", "account").as("open {{account}}")},
			stacked: true,
		},
	}},
	{"Quota and token", []panel{
		graph{
			title:   "Request slots",
			help:    "A slot is dropped as late if the node or the database was too busy to use it in time.",
			unit:    units.RequestsPerSecond,
			queries: []query{rate("sverka_quota_turns_total", "result"), overAccounts("sverka_quota_requests_per_second").as("limit")},
		},
		graph{
			title:   "Wait for a request slot",
			unit:    units.Seconds,
			queries: []query{quantile(0.99, "sverka_quota_wait_seconds", "rank")},
		},
		graph{
			title: "Time until the token expires", help: "Empty for a static token.", unit: units.Seconds,
			queries: []query{{"max by (account) (sverka_token_expiry_timestamp_seconds) - time()", "token {{account}}"}},
		},
		graph{title: "Sign-ins in the last hour", queries: []query{total("increase(sverka_sign_ins_total[1h])", "result")}},
	}},
	{"Database", []panel{
		graph{title: "Time to claim a batch", unit: units.Seconds, queries: medianAndP99("sverka_claim_duration_seconds")},
		graph{
			title:   "Time to store a batch's answers",
			unit:    units.Seconds,
			queries: medianAndP99("sverka_finish_duration_seconds"),
		},
		graph{
			title:   "Connections",
			queries: []query{total("sverka_database_connections", "state"), total("sverka_database_connections_limit").as("limit")},
		},
	}},
	{"", []panel{
		graph{
			title:   "Daemons that reach the database",
			queries: []query{total("sverka_database_up").as("connected"), total("sverka_build_info").as("all")},
		},
		graph{title: "Leases", help: "The batches that all nodes are working on.", queries: []query{shared("sverka_leases")}},
		graph{title: "Faults and rescues", unit: units.CountsPerSecond, queries: []query{
			rate("sverka_database_faults_total").as("database faults"),
			rate(`sverka_lease_renewals_total{result="failed"}`).as("failed renewals"),
			rate("sverka_rescued_codes_total").as("rescued codes"),
			rate("sverka_frozen_transactions_ended_total").as("frozen transactions ended"),
		}},
	}},
	{"Adding codes", []panel{
		graph{
			title:   "Codes added",
			help:    "Codes added over HTTP or through the inbox. `sverka add` is not counted.",
			unit:    units.CountsPerSecond,
			queries: []query{rate("sverka_intake_codes_total", "source", "result")},
			stacked: true,
		},
		graph{title: "Time to add codes", unit: units.Seconds, queries: []query{
			quantile(0.99, "sverka_intake_duration_seconds", "source"),
			shared("sverka_inbox_oldest_age_seconds").as("oldest row in the inbox"),
		}},
		graph{
			title:   "Backlog as a share of its limit",
			help:    "Above 100% of http.max_backlog, POST /v1/codes gets 429 unless the codes are urgent.",
			unit:    units.PercentUnit,
			queries: []query{{expr: `max(sverka_backlog_codes{lane="new"}) / max(sverka_backlog_limit_codes)`}},
		},
		graph{title: "Refused with 429", unit: units.RequestsPerSecond, queries: []query{rate("sverka_intake_refusals_total")}},
	}},
	{"Checks", []panel{
		graph{
			title:   "Verdicts",
			unit:    units.CountsPerSecond,
			queries: []query{rate("sverka_check_verdicts_total", "verdict")},
			stacked: true,
		},
		graph{title: "Time to the last verdict", unit: units.Seconds, queries: medianAndP99("sverka_check_duration_seconds")},
		graph{title: "Checks running", queries: []query{total("sverka_checks_running")}},
	}},
	{"HTTP", []panel{
		graph{
			title:   "Requests by status",
			unit:    units.RequestsPerSecond,
			queries: []query{rate("sverka_http_requests_total", "code")},
			stacked: true,
		},
		graph{
			title: "Latency by route", help: "For a request with ?wait=, the waiting time is included.", unit: units.Seconds,
			queries: []query{quantile(0.99, "sverka_http_request_duration_seconds", "route")},
		},
		graph{title: "Waiting requests", queries: []query{
			total("sverka_http_waiting_requests").as("waiting"),
			total("sverka_http_waiting_requests_limit").as("limit"),
		}},
	}},
}}
