// Package export streams the public views as CSV or JSON Lines.
package export

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/report"
	"sverka/sql"
)

var exportCodes = sql.Query("export_codes")

// Options choose the rows and their form. The zero value is all current states as CSV.
type Options struct {
	History, JSON    bool
	Statuses, Owners []string
	// Since and Until bound the time at which a state was first seen.
	Since, Until time.Time
	// Progress, if set, is told now and then how many rows are written.
	Progress func(rows int)
}

type row struct {
	CIS          string          `json:"cis"`
	LifecycleNum int             `json:"lifecycle_num"`
	IsCurrent    bool            `json:"is_current"`
	RecordStatus string          `json:"record_status"`
	Status       *string         `json:"status"`
	StatusEx     *string         `json:"status_ex"`
	OwnerINN     *string         `json:"owner_inn"`
	GTIN         *string         `json:"gtin"`
	Parent       *string         `json:"parent"`
	FirstSeenAt  *time.Time      `json:"first_seen_at"`
	UpdatedAt    *time.Time      `json:"updated_at"`
	Info         json.RawMessage `json:"info"`
}

var header = strings.Fields("cis lifecycle_num is_current record_status status status_ex owner_inn gtin parent first_seen_at updated_at info")

// Write returns the number of rows. They come from one statement, and so from one snapshot.
func Write(ctx context.Context, w io.Writer, pool *pgxpool.Pool, opts Options) (n int, err error) {
	var (
		r     row
		out   = bufio.NewWriterSize(w, 64<<10)
		table = csv.NewWriter(out)
		lines = json.NewEncoder(out)
		query = exportCodes
	)
	lines.SetEscapeHTML(false)
	if opts.History {
		query = strings.ReplaceAll(query, "sverka.current_codes", "sverka.code_history")
	}
	if !opts.JSON {
		_ = table.Write(header) // Flush reports a failed write.
	}
	// Without this, an error would wait for all the remaining rows.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, _ := pool.Query(ctx, query, opts.Statuses, opts.Owners, orNull(opts.Since), orNull(opts.Until))
	_, err = pgx.ForEachRow(rows, []any{
		&r.CIS, &r.LifecycleNum, &r.IsCurrent, &r.RecordStatus, &r.Status, &r.StatusEx, &r.OwnerINN, &r.GTIN, &r.Parent,
		&r.FirstSeenAt, &r.UpdatedAt, (*[]byte)(&r.Info),
	}, func() (err error) {
		if r.FirstSeenAt != nil && r.UpdatedAt != nil {
			*r.FirstSeenAt, *r.UpdatedAt = r.FirstSeenAt.UTC(), r.UpdatedAt.UTC()
		}
		if opts.JSON {
			err = lines.Encode(r)
		} else {
			err = table.Write(r.fields())
		}
		if n++; err != nil {
			cancel()
		} else if n%1000 == 0 && opts.Progress != nil {
			opts.Progress(n)
		}
		return err
	})
	table.Flush()
	if err = cmp.Or(err, table.Error(), out.Flush()); err != nil {
		return n, fmt.Errorf("export: %w", err)
	}
	return n, nil
}

func orNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

func (r *row) fields() []string {
	text := func(s *string) string {
		if s == nil {
			return ""
		}
		return report.NoFormula(*s)
	}
	moment := func(t *time.Time) string {
		if t == nil {
			return ""
		}
		return t.Format(time.RFC3339Nano)
	}
	return []string{
		text(&r.CIS), strconv.Itoa(r.LifecycleNum), strconv.FormatBool(r.IsCurrent), r.RecordStatus, text(r.Status), text(r.StatusEx),
		text(r.OwnerINN), text(r.GTIN), text(r.Parent), moment(r.FirstSeenAt), moment(r.UpdatedAt), string(r.Info),
	}
}
