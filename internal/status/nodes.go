package status

import (
	"time"

	"sverka/internal/control"
	"sverka/internal/roster"
)

// Node is a live process that works on codes.
type Node struct {
	Name              string  `json:"name"`
	Serving           bool    `json:"serving"`
	Workers           int     `json:"workers"`
	RequestsPerSecond float64 `json:"requests_per_second" doc:"Its limit. With several accounts, the sum of their limits"`
	// Load is as of its last heartbeat.
	control.Load
	control.Reload
}

// nodesOf returns the nodes that work for any of the accounts, each with its work for those alone.
func nodesOf(state *control.State, accounts roster.Set) []Node {
	nodes := []Node{}
	for _, stored := range state.Nodes {
		n := Node{Name: stored.Name, Serving: stored.Serving, Workers: stored.Workers}
		var parts []Node
		for name, a := range stored.Accounts {
			if accounts.Has(name) {
				n.RequestsPerSecond += a.RequestsPerSecond
				parts = append(parts, Node{Workers: 1, Load: a.Load})
			}
		}
		n.Load = sumBusyNodes(parts).Load
		if len(parts) == 1 {
			n.Load = parts[0].Load
		}
		if accounts.IsEveryone() {
			n.Reload = stored.Reload
		}
		if len(parts) > 0 || accounts.IsEveryone() {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// busyNodes is the combined load of the nodes. Its shares of time leave out the mostly
// idle nodes, which would hide what the busy ones wait for.
type busyNodes struct {
	control.Load
	workers float64
}

func sumBusyNodes(nodes []Node) (c busyNodes) {
	for _, n := range nodes {
		c.SentPerSecond += n.SentPerSecond
		c.CodesPerSecond += n.CodesPerSecond
		c.RechecksPerSecond += n.RechecksPerSecond
		if !n.MostlyIdle() {
			c.workers += float64(n.Workers)
		}
	}
	var workersWithLatency float64
	for _, n := range nodes {
		if !n.MostlyIdle() {
			weight := float64(n.Workers) / c.workers
			c.Idle += weight * n.Idle
			c.Quota += weight * n.Quota
			c.API += weight * n.API
			c.Database += weight * n.Database
		}
		if n.LatencySeconds > 0 {
			workersWithLatency += float64(n.Workers)
			c.LatencySeconds += (n.LatencySeconds - c.LatencySeconds) * float64(n.Workers) / workersWithLatency
		}
	}
	if c.workers == 0 {
		c.Idle = 1
	}
	c.UnansweredSince = unansweredSince(nodes)
	return c
}

// unansweredSince returns since when the registry has answered none of the nodes. It is zero if any busy node gets answers.
func unansweredSince(nodes []Node) (since time.Time) {
	for _, n := range nodes {
		if n.UnansweredSince.IsZero() && !n.MostlyIdle() {
			return time.Time{}
		}
		if n.UnansweredSince.After(since) {
			since = n.UnansweredSince
		}
	}
	return since
}
