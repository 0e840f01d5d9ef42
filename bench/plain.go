package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/simulator"
)

// A baseline is a program that sverka is compared with. The benchmark starts itself with this
// environment variable to run one, so that its CPU time and memory are measured separately.
const baselineVariable = "SVERKA_BENCH_BASELINE"

var baselines = map[string]func(ctx context.Context, databaseURL, argument string){"plain": runPlain, "river": runRiver}

func (d database) baseline(name, argument string) *exec.Cmd {
	cmd := exec.CommandContext(d.ctx, must(os.Executable()), d.url, argument)
	cmd.Env = []string{baselineVariable + "=" + name}
	return cmd
}

const plainSchema = `
CREATE TABLE codes (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cis           text COLLATE "C" NOT NULL,
    lifecycle_num integer NOT NULL DEFAULT 1,
    is_current    boolean NOT NULL DEFAULT true,
    record_status text NOT NULL DEFAULT 'PROCESSED',
    tracked       text NOT NULL,
    info          jsonb,
    updated_at    timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_cost_delay = 0);
CREATE UNIQUE INDEX ON codes (cis, lifecycle_num) WHERE NOT is_current;
CREATE UNIQUE INDEX ON codes (cis) WHERE is_current;
CREATE INDEX ON codes (updated_at) WHERE is_current AND record_status = 'PROCESSED';
CREATE INDEX ON codes (id) WHERE record_status = 'NEW'`

const plainClaim = `
WITH picked AS MATERIALIZED (
    SELECT id FROM codes WHERE is_current AND record_status = 'PROCESSED' AND updated_at < $1
    ORDER BY updated_at LIMIT 1000 FOR UPDATE SKIP LOCKED
)
UPDATE codes SET record_status = 'PROCESSING' WHERE id = ANY (ARRAY(SELECT id FROM picked))
RETURNING id, cis, lifecycle_num, tracked`

func (e *env) measurePlain() []sample {
	d := e.database("plain")
	day := 0
	defer d.drop()
	d.exec(plainSchema)
	e.registry.SetDay(day)
	client := newPlainClient(e.ctx, e.apiURL)
	for from := 0; from < e.codes; from += 1000 {
		var codes []string
		for i := from; i < min(from+1000, e.codes); i++ {
			codes = append(codes, nthCode(i))
		}
		items := lookup[rawItem](e.ctx, client, codes)
		rows := pgx.CopyFromSlice(len(items), func(i int) ([]any, error) {
			state := items[i].state()
			return []any{state.RequestedCis, state.tracked(), items[i].CisInfo}, nil
		})
		must(d.pool.CopyFrom(e.ctx, pgx.Identifier{"codes"}, []string{"cis", "tracked", "info"}, rows))
	}

	samples := d.repeat(func() sample {
		day++
		e.registry.SetDay(day)
		return d.measureRecheck(d.baseline("plain", e.apiURL), day)
	})
	d.verify(day, `
		SELECT cis, coalesce(info ->> 'status', 'NOT_FOUND'), coalesce(info ->> 'ownerInn', ''), coalesce(info ->> 'parent', '')
		FROM codes WHERE is_current AND record_status = 'PROCESSED'`)
	return samples
}

// runPlain re-checks all codes with the plain design: ten workers, and one wide table that holds
// the answers. It has no leases, feed or index.
func runPlain(ctx context.Context, databaseURL, apiURL string) {
	pool := must(pgxpool.New(ctx, databaseURL+"&pool_max_conns=10"))
	defer pool.Close()
	client := newPlainClient(ctx, apiURL)
	start := time.Now()
	var (
		workers          sync.WaitGroup
		checked, changed atomic.Int64
	)
	for range 10 {
		workers.Go(func() {
			for done := (runCounts{Checked: 1}); done.Checked > 0; {
				done = plainBatch(ctx, pool, client, start)
				checked.Add(int64(done.Checked))
				changed.Add(int64(done.Changed))
			}
		})
	}
	workers.Wait()
	mustSucceed(json.NewEncoder(os.Stdout).Encode(runCounts{int(checked.Load()), int(changed.Load())}))
}

func plainBatch(ctx context.Context, pool *pgxpool.Pool, client plainClient, start time.Time) runCounts {
	type row struct {
		id      int64
		number  int32
		tracked string
	}
	var (
		r       row
		code    string
		codes   []string
		claimed = make(map[string]row, 1000)
	)
	must(pgx.ForEachRow(must(pool.Query(ctx, plainClaim, start)), []any{&r.id, &code, &r.number, &r.tracked}, func() error {
		claimed[code] = r
		codes = append(codes, code)
		return nil
	}))
	if len(codes) == 0 {
		return runCounts{}
	}

	var (
		same, old []int64
		differing []string
	)
	for _, item := range lookup[plainItem](ctx, client, codes) {
		if r := claimed[item.CisInfo.RequestedCis]; r.tracked == item.CisInfo.tracked() {
			same = append(same, r.id)
		} else {
			old = append(old, r.id)
			differing = append(differing, item.CisInfo.RequestedCis)
		}
	}
	var finish pgx.Batch
	finish.Queue("UPDATE codes SET record_status = 'PROCESSED', updated_at = now() WHERE id = ANY ($1)", same)
	if len(old) > 0 {
		// Asking again about the 1% that changed is much cheaper than keeping every item's text while decoding.
		var (
			names, tracked, infos []string
			numbers               []int32
		)
		for _, item := range lookup[rawItem](ctx, client, differing) {
			state := item.state()
			names = append(names, state.RequestedCis)
			numbers = append(numbers, claimed[state.RequestedCis].number+1)
			tracked = append(tracked, state.tracked())
			infos = append(infos, string(item.CisInfo))
		}
		finish.Queue("UPDATE codes SET record_status = 'PROCESSED', is_current = false WHERE id = ANY ($1)", old)
		finish.Queue(`INSERT INTO codes (cis, lifecycle_num, tracked, info)
			SELECT * FROM unnest($1::text[], $2::int[], $3::text[], $4::text[]::jsonb[])`,
			names, numbers, tracked, infos)
	}
	mustSucceed(pool.SendBatch(ctx, &finish).Close())
	return runCounts{len(codes), len(old)}
}

// plainState holds the fields that the plain design compares.
type plainState struct {
	RequestedCis, Status, StatusEx, OwnerInn, Parent, ExpirationDate, WithdrawReason string
	Ogvs, Child                                                                      []string
	GeneralPackageType                                                               string
	MarkWithdraw, IsMultipleSales                                                    bool
	PartialSaleInfo                                                                  struct{ SoldUnitCount json.Number }
	IsTracking                                                                       json.RawMessage
	Expirations                                                                      []struct{ ExpirationStorageDate string }
	CertDoc                                                                          []struct{ StatusGroup int }
}

func (s plainState) tracked() string {
	slices.Sort(s.Child)
	slices.Sort(s.Ogvs)
	fields := []string{
		s.Status, strings.TrimSuffix(s.StatusEx, "EMPTY"), s.OwnerInn, s.Parent,
		s.ExpirationDate, s.WithdrawReason, string(s.PartialSaleInfo.SoldUnitCount), string(s.IsTracking),
	}
	var dates []string
	for _, e := range s.Expirations {
		dates = append(dates, e.ExpirationStorageDate)
	}
	slices.Sort(dates)
	for _, certificate := range s.CertDoc {
		if group := certificate.StatusGroup; group == 3 || 16 <= group && group <= 20 {
			fields = append(fields, "revoked")
		}
	}
	if s.IsMultipleSales {
		fields = append(fields, "resold")
	}
	if s.MarkWithdraw {
		fields = append(fields, "withdrawn")
	}
	return strings.Join(slices.Concat(fields, dates, s.Ogvs, s.Child), "|")
}

type plainItem struct{ CisInfo plainState }

func (item plainItem) state() plainState { return item.CisInfo }

type rawItem struct{ CisInfo json.RawMessage }

func (item rawItem) state() (s plainState) {
	mustSucceed(json.Unmarshal(item.CisInfo, &s))
	return s
}

type plainClient struct {
	http       *http.Client
	url, token string
}

func newPlainClient(ctx context.Context, apiURL string) plainClient {
	c := plainClient{http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 10}}, url: apiURL}
	gateway := strings.TrimSuffix(apiURL, simulator.BasePath) + simulator.GatewayPath
	c.token = call[struct{ Token string }](ctx, c, http.MethodGet, gateway, nil).Token
	return c
}

// lookup returns one item for each code. For a tobacco pack the registry may give a second one, about a box or an error.
func lookup[Item interface{ state() plainState }](ctx context.Context, c plainClient, codes []string) []Item {
	all := call[[]Item](ctx, c, http.MethodPost, c.url+"/cises/info", must(json.Marshal(codes)))
	if len(all) == len(codes) {
		return all
	}
	items := all[:0]
	previous := ""
	for _, item := range all {
		s := item.state()
		switch {
		case s.RequestedCis != previous:
			items = append(items, item)
			previous = s.RequestedCis
		case s.Status != "" && s.GeneralPackageType != "BOX":
			items[len(items)-1] = item
		}
	}
	return items
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func call[Reply any](ctx context.Context, c plainClient, method, url string, body []byte) (reply Reply) {
	req := must(http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body)))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+c.token)
	resp, err := c.http.Do(req)
	mustSucceed(err)
	defer resp.Body.Close()
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	buf.Reset()
	must(buf.ReadFrom(resp.Body))
	if resp.StatusCode >= 300 && resp.StatusCode != http.StatusNotFound {
		panic(fmt.Sprintf("%s: %s: %.200s", url, resp.Status, buf))
	}
	mustSucceed(json.Unmarshal(buf.Bytes(), &reply))
	return reply
}
