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
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/calendar"
	"sverka/internal/code/packed"
	"sverka/internal/files"
	"sverka/sql"
)

var (
	exportCodes  = sql.Query("export_codes")
	pastVersions = regexp.MustCompile(`UNION ALL .*`)
)

// The planner may cache the versions of each code, and then empty that cache for every row, which is a hundred times slower.
const beginExport = "BEGIN READ ONLY; SET LOCAL enable_memoize = off"

// Options choose the rows and their form. The zero value is all current states as CSV.
type Options struct {
	History, JSON bool
	// AllColumns adds to CSV the columns after `info`. Without them it fits a table made for the first twelve.
	AllColumns                        bool
	Statuses, Owners, GTINs, Accounts []string
	// At, if set, chooses the versions that were current at that time.
	At time.Time
	// Since and Until bound the time at which a state was first seen.
	Since, Until time.Time
	// Progress, if set, is called every 1000 rows with the number of rows written.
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
	Forgotten    bool            `json:"forgotten"`
	Blocked      bool            `json:"blocked"`
	ExpiresAt    *time.Time      `json:"expires_at"`
	ProductName  *string         `json:"product_name"`
	ProductGroup *string         `json:"product_group"`
	Ref          *string         `json:"ref"`
	ValidTo      *time.Time      `json:"valid_to"`
	Account      string          `json:"account"`
}

var header = strings.Fields(`
	cis lifecycle_num is_current record_status status status_ex owner_inn gtin parent first_seen_at updated_at info
	forgotten blocked expires_at product_name product_group ref valid_to account`)

// columns returns where to scan the columns of the header.
func (r *row) columns() []any {
	return []any{
		&r.CIS, &r.LifecycleNum, &r.IsCurrent, &r.RecordStatus, &r.Status, &r.StatusEx, &r.OwnerINN, &r.GTIN, &r.Parent,
		&r.FirstSeenAt, &r.UpdatedAt, (*[]byte)(&r.Info),
		&r.Forgotten, &r.Blocked, &r.ExpiresAt, &r.ProductName, &r.ProductGroup, &r.Ref, &r.ValidTo, &r.Account,
	}
}

// basicColumns is the number of columns that CSV has without Options.AllColumns.
const basicColumns = 12

// Result counts what was written.
type Result struct {
	Rows int
	// Unmarked are the rows of forgotten codes that were written without the column that says so.
	Unmarked int
}

// Write writes the rows. They come from one statement, and so from one snapshot.
func Write(ctx context.Context, w io.Writer, pool *pgxpool.Pool, opts Options) (Result, error) {
	out := bufio.NewWriterSize(w, 64<<10)
	table := csv.NewWriter(out)
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)

	columns := basicColumns
	if opts.AllColumns || opts.JSON {
		columns = len(header)
	}
	writeRow := func(r *row) error { return lines.Encode(r) }
	if !opts.JSON {
		_ = table.Write(header[:columns]) // Flush reports a failed write.
		writeRow = func(r *row) error { return table.Write(r.fields()[:columns]) }
	}

	var result Result
	columnsRead := max(columns, basicColumns+1) // The column forgotten is always needed.
	err := eachRow(ctx, pool, opts, columnsRead, func(r *row) error {
		if err := writeRow(r); err != nil {
			return err
		}
		result.Rows++
		if r.Forgotten && columns == basicColumns {
			result.Unmarked++
		}
		if result.Rows%1000 == 0 && opts.Progress != nil {
			opts.Progress(result.Rows)
		}
		return nil
	})
	table.Flush()
	if err := cmp.Or(err, table.Error(), out.Flush()); err != nil {
		return result, fmt.Errorf("export: %w", err)
	}
	return result, nil
}

// eachRow visits the rows that the options choose. It reads only the given number of columns.
func eachRow(ctx context.Context, pool *pgxpool.Pool, opts Options, columns int, visit func(*row) error) error {
	query := strings.Replace(exportCodes, "*", strings.Join(header[:columns], ", "), 1)
	if !opts.History && opts.At.IsZero() {
		query = pastVersions.ReplaceAllString(query, "")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tx, err := pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: beginExport})
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx) //nolint:errcheck // It has only read.

	var r row
	rows, _ := tx.Query(ctx, query, pgx.StrictNamedArgs{
		"statuses": opts.Statuses, "owners": opts.Owners, "gtins": opts.GTINs, "accounts": opts.Accounts,
		"since": orNull(opts.Since), "until": orNull(opts.Until), "at": orNull(opts.At),
	})
	_, err = pgx.ForEachRow(rows, r.columns()[:columns], func() error {
		r.normalize()
		if err := visit(&r); err != nil {
			cancel() // Otherwise pgx would first read all the remaining rows.
			return err
		}
		return nil
	})
	return err
}

// normalize unpacks the answer, and puts the times in UTC.
func (r *row) normalize() {
	if base, diff, isPacked := packed.Cut(string(r.Info)); isPacked {
		r.Info = base.JSON(r.CIS, diff)
	}
	for _, t := range []*time.Time{r.FirstSeenAt, r.UpdatedAt, r.ExpiresAt, r.ValidTo} {
		if t != nil {
			*t = calendar.Clamp(*t).UTC()
		}
	}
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
		return files.EscapeFormula(*s)
	}
	timestamp := func(t *time.Time) string {
		if t == nil {
			return ""
		}
		return t.Format(time.RFC3339Nano)
	}
	return []string{
		text(&r.CIS), strconv.Itoa(r.LifecycleNum), strconv.FormatBool(r.IsCurrent), r.RecordStatus, text(r.Status), text(r.StatusEx),
		text(r.OwnerINN), text(r.GTIN), text(r.Parent), timestamp(r.FirstSeenAt), timestamp(r.UpdatedAt), string(r.Info),
		strconv.FormatBool(r.Forgotten), strconv.FormatBool(r.Blocked), timestamp(r.ExpiresAt),
		text(r.ProductName), text(r.ProductGroup), text(r.Ref), timestamp(r.ValidTo), r.Account,
	}
}
