//go:build unix

package chaos_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
)

// travellers are the codes that only moveGoods moves.
var travellers = apitest.Codes(keptCodes, firstFreeCode)

// A move is the test's own record of one request that puts some travellers in a new place.
type move struct {
	place, account string
	codes          []string
	sentAt         time.Time
	// acknowledgedAt is zero if no reply said that the move was made. It may have been made all the same.
	acknowledgedAt time.Time
	done           chan struct{}
}

// moveGoods sends a move to any node, and does not wait for it. It is a load, so that sold goods stay in their place.
func (c *cluster) moveGoods() *move {
	m := &move{place: fmt.Sprint("shelf ", len(c.moves)), account: c.anyCompany().account, sentAt: time.Now(), done: make(chan struct{})}
	for _, i := range c.random.Perm(len(travellers))[:len(travellers)/2] {
		m.codes = append(m.codes, travellers[i])
	}
	c.moves = append(c.moves, m)
	query := url.Values{"place": {m.place}, "account": {m.account}, "force": {"true"}}
	address := c.anyNode().Says(c.T, "address=") + "/v1/stock?" + query.Encode()
	c.lasting.Add(1)
	go func() {
		defer c.lasting.Add(-1)
		defer close(m.done)
		ctx, cancel := context.WithTimeout(c.Context(), 10*lease)
		defer cancel()
		req, _ := http.NewRequestWithContext(ctx, http.MethodPut, address, strings.NewReader(strings.Join(m.codes, "\n")))
		req.Header.Set("Content-Type", "text/plain")
		req.Close = true
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			m.acknowledgedAt = time.Now()
		}
	}()
	return m
}

// moveGoodsAtLast makes three moves that are acknowledged. Some stay then ends after the last purge, since each takes half of the travellers.
func (c *cluster) moveGoodsAtLast() {
	for range 3 {
		pgtest.Await(c, "a move is acknowledged", func() bool {
			m := c.moveGoods()
			<-m.done
			return !m.acknowledgedAt.IsZero()
		})
	}
}

type stay struct {
	CIS, Account, Place string
	Since               time.Time
	Until               *time.Time
}

// auditJournal compares the travellers' stays with the record of their moves, and with the stock.
func (c *cluster) auditJournal() {
	rows, _ := c.pool.Query(c.Context(),
		"SELECT cis, account, place, since, until FROM sverka.stock_history WHERE cis = ANY ($1) ORDER BY since", travellers)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[stay])
	pgtest.Must(c, err)
	staysOf := map[string][]stay{}
	for _, s := range all {
		staysOf[s.CIS] = append(staysOf[s.CIS], s)
	}
	for code, stays := range staysOf {
		c.auditStays(code, stays)
	}
	acknowledged := 0
	for _, m := range c.moves {
		if !m.acknowledgedAt.IsZero() {
			acknowledged++
		} else if !slices.ContainsFunc(all, func(s stay) bool { return s.Place == m.place }) {
			continue
		}
		c.auditMove(m, staysOf) // A move that has left any trace was made whole.
	}
	c.Logf("%d of %d moves were acknowledged, and %d stays of their codes are left", acknowledged, len(c.moves), len(all))
	if acknowledged == 0 || len(all) == len(staysOf) {
		c.Error("no move was acknowledged, or no stay has ended: the run proves nothing")
	}
}

// auditStays checks that each of a code's stays comes from a move, and ends as the next begins. The last is its place in the stock.
func (c *cluster) auditStays(code string, stays []stay) {
	for i, s := range stays {
		isCause := func(m *move) bool {
			return m.place == s.Place && m.account == s.Account && slices.Contains(m.codes, code)
		}
		if !slices.ContainsFunc(c.moves, isCause) {
			c.Fatalf("no move has led to the stay %+v", s)
		}
		pgtest.Equal(c, "those who began the stay in "+s.Place,
			pgtest.Value[int](c, c.pool, "SELECT count(*) FROM sverka.stock_changes WHERE at = $1", s.Since), 1)
		if i < len(stays)-1 && (s.Until == nil || !s.Until.Equal(stays[i+1].Since)) {
			c.Fatalf("the stay %+v does not end as the next begins: %+v", s, stays[i+1])
		}
	}
	places := pgtest.Column[string](c, c.pool, "SELECT place FROM sverka.stock WHERE cis = $1", code)
	pgtest.Equal(c, "the place of "+code, strings.Join(places, ", "), stays[len(stays)-1].Place)
}

// auditMove checks that a move which was made gave each of its codes one stay, while its request lasted.
func (c *cluster) auditMove(m *move, staysOf map[string][]stay) {
	for _, code := range m.codes {
		stays := staysOf[code]
		found := slices.DeleteFunc(slices.Clone(stays), func(s stay) bool { return s.Place != m.place })
		mayBePurged := len(stays) > 0 && stays[0].Since.After(m.sentAt) && stays[0].Since.Before(c.purgedBefore)
		if len(found) == 0 && mayBePurged {
			continue
		}
		pgtest.Equal(c, "the stays of "+code+" in "+m.place, len(found), 1)
		if since := found[0].Since; since.Before(m.sentAt) || !m.acknowledgedAt.IsZero() && since.After(m.acknowledgedAt) {
			c.Fatalf("the stay %+v did not begin during its move %+v", found[0], m)
		}
	}
}
