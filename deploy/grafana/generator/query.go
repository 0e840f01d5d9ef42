package main

import (
	"fmt"
	"regexp"
	"strings"
)

// query is PromQL, and the legend of its series.
type query struct{ expr, legend string }

var selector = regexp.MustCompile(`\b(sverka_\w+)(?:\{([^}]*)\})?`)

// ofAccount matches the metrics that have the label `account`.
var ofAccount = regexp.MustCompile(`^sverka_(codes|backlog_(codes|oldest)|run_|bottleneck|breaker|pause|` +
	`token|quota|api_|sign_in|outcomes|discrepancies|alarms|notices|balance_)`)

// narrowed returns the PromQL with every metric in it narrowed to the dashboard's job and accounts.
func (q query) narrowed() string {
	return selector.ReplaceAllStringFunc(q.expr, func(metric string) string {
		template := `$1{job="$$job",$2}`
		if ofAccount.MatchString(metric) {
			template = `$1{job="$$job",account=~"$$account",$2}`
		}
		return strings.Replace(selector.ReplaceAllString(metric, template), ",}", "}", 1)
	})
}

func (q query) as(legend string) query { return query{q.expr, legend} }

// shared reads a metric of the whole system. Only one daemon reports it, but two may do so
// for a moment when one takes over. So the query takes the maximum, not the sum.
func shared(metric string, by ...string) query { return aggregate("max", metric, by) }

// overAccounts adds up a shared metric of each account.
func overAccounts(metric string, by ...string) query {
	return total(shared(metric, append([]string{"account"}, by...)...).expr, by...)
}

// total adds up a gauge of each node.
func total(metric string, by ...string) query { return aggregate("sum", metric, by) }

// rate adds up the nodes' rates of a counter.
func rate(counter string, by ...string) query {
	return total("rate("+counter+"[$__rate_interval])", by...)
}

// quantile returns a quantile of a histogram over all nodes. It adds up their buckets, since quantiles cannot be added.
func quantile(q float64, histogram string, by ...string) query {
	buckets := rate(histogram+"_bucket", append([]string{"le"}, by...)...)
	return query{
		fmt.Sprintf("histogram_quantile(%g, %s)", q, buckets.expr),
		strings.TrimSpace(fmt.Sprintf("%s p%g", legend(by), q*100)),
	}
}

// medianAndP99 returns the queries for a histogram's median and its 99th percentile.
func medianAndP99(histogram string, by ...string) []query {
	return []query{quantile(0.5, histogram, by...), quantile(0.99, histogram, by...)}
}

func aggregate(operator, expr string, by []string) query {
	if len(by) > 0 {
		operator += " by (" + strings.Join(by, ", ") + ") "
	}
	return query{operator + "(" + expr + ")", legend(by)}
}

func legend(labels []string) string {
	if len(labels) == 0 {
		return ""
	}
	return "{{" + strings.Join(labels, "}} {{") + "}}"
}
