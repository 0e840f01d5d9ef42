package main

import "github.com/grafana/grafana-foundation-sdk/go/units"

const (
	runLeft   = `clamp_min(max(sverka_run_codes{state="due"}) - sum(max by (state) (sverka_run_codes{state=~"checked|failed"})), 0)`
	runMargin = `max(sverka_run_deadline_timestamp_seconds) - max(sverka_run_eta_timestamp_seconds)`
)

// dailyRun says whether the run will finish in time, and if not, who is slow.
var dailyRun = board{"run", "the daily run", []row{
	{"Will it finish in time?", []panel{
		figure{title: "Latest run", query: shared("sverka_run_open"), no: "Ended", yes: "Under way"},
		figure{
			title: "Done", help: "The share of the due codes that are checked or in ERROR.", unit: units.PercentUnit,
			query: query{expr: "1 - " + runLeft + ` / clamp_min(max(sverka_run_codes{state="due"}), 1)`},
		},
		moment("ETA", "sverka_run_eta_timestamp_seconds"),
		moment("Deadline", "sverka_run_deadline_timestamp_seconds"),
		figure{
			title: "Time to spare", help: "From the ETA to the deadline. Below zero, the run will be late.", unit: units.Seconds,
			query: query{expr: runMargin}, colors: redBelow(0),
		},
		figure{
			title: "Limited by", help: "What holds the work back now, as `sverka status` says.",
			query: query{"max by (cause) (sverka_bottleneck) == 1", "{{cause}}"},
		},
	}},
	{"", []panel{
		figure{title: "Nodes", query: shared("sverka_nodes"), colors: redBelow(1)},
		figure{title: "API", help: "Down while the breaker is open.", query: shared("sverka_breaker_open"), no: "Up", yes: "Down", colors: redFrom(1)},
		figure{title: "Paused for", unit: units.Seconds, query: shared("sverka_pause_age_seconds"), colors: redFrom(1)},
		figure{title: "Codes in ERROR", unit: units.Short, query: shared(`sverka_codes{state="error"}`)},
		moment("Started", "sverka_run_start_timestamp_seconds"),
		moment("Next run", "sverka_run_expected_timestamp_seconds"),
	}},
	{"", []panel{
		graph{title: "Codes of the run", unit: units.Short, queries: []query{shared("sverka_run_codes", "state")}},
		graph{
			title: "Codes a second", help: "Of both lanes, by outcome. The work of `sverka run` is not counted here.", unit: units.CountsPerSecond,
			queries: []query{rate("sverka_outcomes_total", "outcome")}, stacked: true,
		},
		graph{title: "Time to spare", help: "It falls while the run slows down.", unit: units.Seconds, queries: []query{{expr: runMargin}}},
	}},
	{"Who is slow?", []panel{
		graph{title: "Limited by", help: "The cause at 1 is the one that held.", queries: []query{shared("sverka_bottleneck", "cause")}, stacked: true},
		workerStates,
		graph{title: "Time that the run lost", unit: units.Seconds, queries: []query{shared("sverka_run_lost_seconds", "cause")}, stacked: true},
	}},
	{"Backlog", []panel{
		graph{title: "Codes waiting, by lane", unit: units.Short, queries: []query{shared("sverka_backlog_codes", "lane")}},
		graph{title: "Oldest code, by lane", unit: units.Seconds, queries: []query{shared("sverka_backlog_oldest_age_seconds", "lane")}},
		graph{title: "All codes", unit: units.Short, queries: []query{shared("sverka_codes", "state")}, stacked: true},
	}},
}}

// moment shows a Unix time, which Grafana takes in milliseconds.
func moment(title, metric string) figure {
	return figure{title: title, unit: units.DatetimeLocalNotToday, query: query{expr: shared(metric).expr + " * 1000"}}
}
