package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"sverka/internal/status"
)

// maxListed is how many nodes and consumers are listed, so that the status fits one screen.
const maxListed = 3

// screen prints a status for a person to read.
type screen struct {
	status.Status
	w     io.Writer
	zone  *time.Location
	topic string // the label of the next line; the lines after it have none
}

func (s *screen) draw() {
	several := len(s.Accounts) > 1
	for _, part := range []struct {
		topic string
		draw  func()
	}{
		{"Now", func() { s.line("%s", s.Now.In(s.zone).Format("2006-01-02 15:04:05 MST")) }},
		{"Daily run", s.run},
		{"Limited by", s.bottleneck},
		{"Backlog", s.backlog},
		{"Codes", s.codes},
		{"Registry", s.registry},
		{"Token", func() { s.line("%s", s.describeToken(s.Token)) }},
		{"Stock", s.discrepancies},
		{"Balance", s.balances},
		{"Nodes", s.nodes},
		{"Settings", s.reloads},
		{"Citus", s.cluster},
		{"Feed", s.feed},
		{"Indexes", s.indexes},
	} {
		isPerAccount := part.topic == "Daily run" || part.topic == "Token"
		if several && isPerAccount {
			continue
		}
		s.topic = part.topic
		part.draw()
	}
	if several {
		s.accounts()
	}
}

// accounts prints a row for each account, with its token and its daily run.
func (s *screen) accounts() {
	fmt.Fprint(s.w, "\nACCOUNT\tLIMITED BY\tPROCESSED\tWAITING\tIN ERROR\tREQUESTS A SECOND\tTOKEN\tDAILY RUN\n")
	for _, a := range s.Accounts {
		cause := string(a.Bottleneck.Cause)
		if a.Missing {
			cause = "missing from the settings"
		}
		numbers.Fprintf(s.w, "%s\t%s\t%d\t%d\t%d\t%.1f of %.4g\t%s\t%s\n",
			a.Name, cause, a.Codes.Processed, a.Codes.Waiting, a.Codes.Error,
			a.Load.SentPerSecond, a.Quota.RequestsPerSecond, s.describeToken(a.Token), s.summarizeRun(a.Work))
	}
	fmt.Fprintln(s.w, "\n`sverka status --account NAME` shows one in full.")
}

func (s *screen) line(format string, args ...any) {
	labelled(s.w, s.topic+"\t", "\t", numbers.Sprintf(format, args...))
	s.topic = ""
}

// at formats a time, with its date unless that is today.
func (s *screen) at(t time.Time) string {
	t = t.In(s.zone)
	if t.Format(time.DateOnly) == s.Now.In(s.zone).Format(time.DateOnly) {
		return t.Format(time.TimeOnly)
	}
	return t.Format(time.DateTime)
}

func (s *screen) cluster() {
	if len(s.Cluster) > 0 {
		s.line("%s", s.Cluster)
	}
}

func (s *screen) bottleneck() {
	s.line("%s. %s", s.Bottleneck.Cause, s.Bottleneck.Advice)
	for _, p := range s.Pauses {
		text := fmt.Sprintf("%s: paused by %s at %s", strings.TrimSpace(p.Account+" "+p.Lane), p.By, s.at(p.Since))
		if p.Until != nil {
			text += ", until " + s.at(*p.Until)
		}
		if p.Reason != "" {
			text += ": " + p.Reason
		}
		s.line("%s", text)
	}
	if s.Accounts == nil {
		s.breaker("", s.Breaker)
	}
	for _, a := range s.Accounts {
		s.breaker(a.Name+": ", a.Breaker)
	}
}

func (s *screen) breaker(prefix string, b status.BreakerState) {
	if b.Open {
		s.line("%sdown since %s, next try at %s: %s", prefix, s.at(*b.Since), s.at(*b.ProbeAt), b.Cause)
	}
}

func (s *screen) backlog() {
	for _, lane := range []struct {
		name string
		status.Backlog
	}{{"new", s.Backlog.New}, {"recheck", s.Backlog.Recheck}} {
		switch {
		case lane.DueSince == nil && lane.Codes == 0:
			s.line("%s: none", lane.name)
		case lane.DueSince == nil:
			s.line("%s: %s, none due now", lane.name, count(lane.Codes, "code"))
		case lane.Codes == 0:
			s.line("%s: some due for %s; the next run counts them", lane.name, s.age(*lane.DueSince))
		default:
			s.line("%s: %s, the oldest due for %s", lane.name, count(lane.Codes, "code"), s.age(*lane.DueSince))
		}
	}
	if s.Inbox.OldestAt != nil {
		s.line("inbox: the oldest row has waited for %s", s.age(*s.Inbox.OldestAt))
	}
}

func (s *screen) age(since time.Time) string { return formatSeconds(s.Now.Sub(since).Seconds()) }

func (s *screen) codes() {
	c := s.Codes
	hint := ""
	if c.Error > 0 {
		hint = " (`sverka errors list`)"
	}
	s.line("%d processed, %d waiting, %d forgotten, %d in ERROR%s", c.Processed, c.Waiting, c.Forgotten, c.Error, hint)
	if n := s.Inbox.Rejected; n == status.MaxRejected {
		s.line("%d rows or more in sverka.inbox_rejected", n)
	} else if n > 0 {
		s.line("%s in sverka.inbox_rejected", count(n, "row"))
	}
}

func (s *screen) registry() {
	if s.Load.SentPerSecond == 0 && s.Load.LatencySeconds == 0 {
		s.line("no requests lately, of %.4g a second allowed", s.Quota.RequestsPerSecond)
		return
	}
	s.line("%.1f of %.4g requests a second, %v each; %.0f codes a second", s.Load.SentPerSecond, s.Quota.RequestsPerSecond,
		time.Duration(s.Load.LatencySeconds*1000)*time.Millisecond, s.Load.CodesPerSecond)
}

func (s *screen) describeToken(t status.TokenState) string {
	switch {
	case t.Static:
		return "static"
	case t.ExpiresAt == nil:
		return "none held"
	case t.ExpiresAt.Before(s.Now):
		return "expired " + s.age(*t.ExpiresAt) + " ago"
	default:
		return formatSeconds(t.ExpiresAt.Sub(s.Now).Seconds()) + " left"
	}
}

func (s *screen) discrepancies() {
	d := s.Discrepancies
	if d.Alarms+d.Notices > 0 {
		s.line("%s, %s (`sverka reconcile`)", count(d.Alarms, "alarm"), count(d.Notices, "notice"))
	}
	if d.SoldUnfit > 0 {
		s.line("%s among the alarms", count(d.SoldUnfit, "unfit sale"))
	}
}

// balances lists the balances that need attention, and sums up all of them.
func (s *screen) balances() {
	var (
		codes  int
		oldest *time.Time
	)
	for _, b := range s.Balances {
		if name := strings.TrimSpace(b.Account + " " + b.Group); b.Error != "" {
			s.line("%s: the last pull FAILED: %s", name, b.Error)
		} else if b.OrderedAt != nil {
			s.line("%s: an export was ordered at %s, and is not in yet", name, s.at(*b.OrderedAt))
		}
		codes += b.Codes
		if b.TakenAt != nil && (oldest == nil || b.TakenAt.Before(*oldest)) {
			oldest = b.TakenAt
		}
	}
	if oldest != nil {
		s.line("%s, the oldest list from %s", count(codes, "code"), s.at(*oldest))
	}
}

func (s *screen) nodes() {
	if len(s.Nodes) == 0 {
		s.line("none alive")
	}
	for _, n := range s.Nodes[:min(len(s.Nodes), maxListed)] {
		role := "run"
		if n.Serving {
			role = "serve"
		}
		s.line("%s (%s), %s: idle %.0f%%, quota %.0f%%, API %.0f%%, database %.0f%%",
			n.Name, role, count(n.Workers, "worker"), 100*n.Idle, 100*n.Quota, 100*n.API, 100*n.Database)
	}
	s.more(len(s.Nodes), "sverka status --json")
}

func (s *screen) reloads() {
	for _, n := range s.Nodes {
		if n.Error != "" {
			s.line("the reload on %s FAILED, and the old settings hold: %s", n.Name, n.Error)
		}
		if len(n.NeedsRestart) > 0 {
			s.line("%s needs a restart for %s", n.Name, strings.Join(n.NeedsRestart, ", "))
		}
	}
}

func (s *screen) feed() {
	if len(s.Consumers) == 0 {
		s.line("no consumers")
	}
	for _, c := range s.Consumers[:min(len(s.Consumers), maxListed)] {
		text := describeDelay(c.Events, c.Seconds)
		if c.FellOff {
			text += ", and has lost events"
		}
		if c.Parked > 0 {
			text += numbers.Sprintf(", %d parked", c.Parked)
		}
		if c.DisabledAt != nil {
			text += ", " + describeDisabled(s.at(*c.DisabledAt))
		}
		s.line("%s: %s", c.Name, text)
	}
	s.more(len(s.Consumers), "sverka feed list")
}

func (s *screen) more(all int, command string) {
	if all > maxListed {
		s.line("and %d more (`%s`)", all-maxListed, command)
	}
}

func (s *screen) indexes() {
	if len(s.Indexes) == 0 {
		s.line("none")
	}
	for _, x := range s.Indexes {
		if x.Building {
			s.line("%s: %.0f%% built", x.Name, 100*x.Built)
		} else {
			s.line("%s: %s", x.Name, describeDelay(x.Events, x.Seconds))
		}
	}
}

func describeDelay(events int64, seconds float64) string {
	if events == 0 {
		return "up to date"
	}
	return fmt.Sprintf("%s and %s behind", count(events, "event"), formatSeconds(seconds))
}
