package main

import "github.com/grafana/grafana-foundation-sdk/go/units"

const (
	runDue    = `sum(max by (account) (sverka_run_codes{state="due"}))`
	runLeft   = `clamp_min(` + runDue + ` - sum(max by (account, state) (sverka_run_codes{state=~"checked|failed"})), 0)`
	runMargin = `max by (account) (sverka_run_deadline_timestamp_seconds) - max by (account) (sverka_run_eta_timestamp_seconds)`
)

// dailyRun shows whether the daily run will finish in time, and if not, what is slow.
var dailyRun = board{"run", "the daily run", []row{
	{"Will it finish in time?", []panel{
		figure{title: "Latest run", query: shared("sverka_run_open"), no: "Ended", yes: "Running"},
		figure{
			title: "Done", help: "The share of the due codes that are checked or in ERROR.", unit: units.PercentUnit,
			query: query{expr: "1 - " + runLeft + " / clamp_min(" + runDue + ", 1)"},
		},
		timestamp("ETA", "sverka_run_eta_timestamp_seconds"),
		timestamp("Deadline", "sverka_run_deadline_timestamp_seconds"),
		figure{
			title:  "Time margin",
			help:   "The time between the ETA and the deadline. If it is below zero, the run will be late.",
			unit:   units.Seconds,
			query:  query{expr: "min(" + runMargin + ")"},
			colors: redBelow(0),
		},
		figure{
			title: "Limited by", help: "What limits the speed now. `sverka status` shows the same.",
			query: query{"max by (account, cause) (sverka_bottleneck) == 1", "{{account}} {{cause}}"},
		},
	}},
	{"", []panel{
		figure{title: "Nodes", query: shared("sverka_nodes"), colors: redBelow(1)},
		figure{
			title:  "API",
			help:   "The registry counts as down while the circuit breaker is open.",
			query:  shared("sverka_breaker_open"),
			no:     "Up",
			yes:    "Down",
			colors: redFrom(1),
		},
		figure{title: "Paused for", unit: units.Seconds, query: shared("sverka_pause_age_seconds"), colors: redFrom(1)},
		figure{title: "Codes in ERROR", unit: units.Short, query: overAccounts(`sverka_codes{state="error"}`)},
		timestamp("Started", "sverka_run_start_timestamp_seconds"),
		timestamp("Next run", "sverka_run_expected_timestamp_seconds"),
	}},
	{"", []panel{
		graph{title: "Codes of the run", unit: units.Short, queries: []query{overAccounts("sverka_run_codes", "state")}},
		graph{
			title:   "Codes a second",
			help:    "Codes of both lanes, by outcome. Codes checked by `sverka run` are not counted.",
			unit:    units.CountsPerSecond,
			queries: []query{rate("sverka_outcomes_total", "outcome")},
			stacked: true,
		},
		graph{
			title:   "Time margin",
			help:    "The time between the ETA and the deadline. It falls when the run slows down.",
			unit:    units.Seconds,
			queries: []query{{runMargin, "margin {{account}}"}},
		},
	}},
	{"Stock", []panel{
		figure{
			title:  "Sold though unfit",
			help:   "Such a sale can bring a fine. It is counted until it is accepted as known.",
			unit:   units.Short,
			query:  overAccounts(`sverka_discrepancies{reason="sold_unfit"}`),
			colors: redFrom(1),
		},
		figure{
			title:  "Must not be sold",
			help:   "Goods in stock that are blocked or expired, or whose certificate is revoked. `sverka reconcile` says where they are.",
			unit:   units.Short,
			query:  query{expr: `sum(max by (account, reason) (sverka_discrepancies{reason=~"blocked|expired|certificate_revoked"}))`},
			colors: redFrom(1),
		},
		figure{
			title:  "In transit for too long",
			help:   "Received or shipped goods whose document was not signed within stock.transfer_within.",
			unit:   units.Short,
			query:  overAccounts(`sverka_discrepancies{reason="overdue_transfer"}`),
			colors: redFrom(1),
		},
		figure{
			title: "Ours, and in no place",
			unit:  units.Short,
			query: overAccounts(`sverka_discrepancies{reason="not_in_stock"}`),
		},
		figure{
			title:  "All alarms",
			unit:   units.Short,
			query:  query{expr: `sum(max by (account, reason) (sverka_alarms))`},
			colors: redFrom(1),
		},
		figure{title: "Failed pulls of the balance", query: overAccounts("sverka_balance_failed_groups"), colors: redFrom(1)},
	}},
	{"", []panel{
		graph{title: "Alarms, by reason", unit: units.Short, queries: []query{overAccounts("sverka_alarms", "reason")}, stacked: true},
		graph{
			title:   "Notices, by reason",
			help:    "Sound business has these too.",
			unit:    units.Short,
			queries: []query{overAccounts("sverka_notices", "reason")},
			stacked: true,
		},
	}},
	{"What is slow?", []panel{
		graph{
			title:   "Limited by",
			help:    "The value is 1 for the cause that limited the speed at that time.",
			queries: []query{shared("sverka_bottleneck", "cause")},
			stacked: true,
		},
		workerStates,
		graph{
			title:   "Time that the run lost",
			unit:    units.Seconds,
			queries: []query{shared("sverka_run_lost_seconds", "cause")},
			stacked: true,
		},
	}},
	{"Backlog", []panel{
		graph{title: "Codes waiting, by lane", unit: units.Short, queries: []query{overAccounts("sverka_backlog_codes", "lane")}},
		graph{
			title:   "Oldest code, by lane",
			unit:    units.Seconds,
			queries: []query{shared("sverka_backlog_oldest_age_seconds", "lane")},
		},
		graph{title: "All codes", unit: units.Short, queries: []query{overAccounts("sverka_codes", "state")}, stacked: true},
	}},
}}

// timestamp returns a panel that shows a Unix time. Grafana expects it in milliseconds.
func timestamp(title, metric string) figure {
	return figure{title: title, unit: units.DatetimeLocalNotToday, query: query{expr: shared(metric).expr + " * 1000"}}
}
