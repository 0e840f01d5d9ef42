package importer

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/jackc/pgx/v5"

	"sverka/internal/code/cis"
	"sverka/internal/code/field"
	"sverka/internal/config"
	"sverka/internal/postgres"
	"sverka/sql"
)

var describeSource = sql.Query("describe_source")

const (
	// answersSampled is the number of answers that are read to find out which fields the source kept.
	answersSampled = 5000
	// maxRowsPerCode is a limit because all rows of a code are in memory together.
	maxRowsPerCode = 500_000
)

// sortKey starts with the code's identity, however it is spelled. So all rows of a code lie
// among those whose keys start with it. Most codes need no regular expression. Apostrophes at the start
// do not count, since a CSV export may have added one.
const sortKey = `(CASE WHEN %[1]s LIKE '01______________21%%' THEN %[1]s ELSE ltrim(regexp_replace(regexp_replace(regexp_replace(%[1]s,
	'^(\s|\x1d|\xa0|\xe8|\ufeff|\u200b|\](d2|C1|Q3)|\\u001d|\\x1d|&#x1d;|&#29;|<gs>|_x001d_)+', '', 'i'),
	'^\(?01\)?(\d{14})(\x1d|\\u001d|\\x1d|&#x1d;|&#29;|<gs>|_x001d_)?(\(21\)|21)', '01\121', 'i'),
	'^\(00\)', '00'), '''') END) COLLATE "C"`

// Options say where the source is, and how to read it.
type Options struct {
	URL, Table string
	// Columns map our names to theirs. A column that is mapped to "" is not imported.
	Columns map[string]string
	Parser  cis.Parser
	// Zone is the time zone of times that name none.
	Zone *time.Location
	// Accounts are those in the settings.
	Accounts []string
	// Account, if set, gets all the codes, whatever a column says.
	Account string
}

// Source is the table, in one snapshot that cannot write.
type Source struct {
	opts    Options
	tx      pgx.Tx
	close   func()
	table   string
	theirs  []column
	mapping mapping
	// inAnswers holds the fields that the source's JSON answers have.
	inAnswers map[*field.Field]bool
	now       time.Time

	// Rows is the server's estimate, or -1.
	Rows int
}

// Open connects to the source and maps its columns.
func Open(ctx context.Context, opts Options) (*Source, error) {
	pool, err := postgres.ConnectToSource(ctx, opts.URL)
	if err != nil {
		return nil, err
	}
	s := &Source{opts: opts, inAnswers: map[*field.Field]bool{}, now: time.Now()}
	s.tx, err = pool.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly})
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("read the source: %w", err)
	}
	s.close = func() {
		_ = s.tx.Rollback(ctx)
		pool.Close()
	}
	if err := s.describe(ctx); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// Close ends the snapshot.
func (s *Source) Close() { s.close() }

// describe finds the table, and maps its columns.
func (s *Source) describe(ctx context.Context) error {
	_, err := s.tx.Exec(ctx, `SET LOCAL statement_timeout = 0; SET LOCAL work_mem = '256MB'; SET LOCAL DateStyle = ISO;
		SET LOCAL TimeZone = 'UTC'; SET LOCAL client_encoding = 'UTF8'; SET LOCAL standard_conforming_strings = on`)
	if err != nil {
		return fmt.Errorf("read the source: %w", err)
	}
	var c column
	rows, _ := s.tx.Query(ctx, describeSource, s.opts.Table)
	_, err = pgx.ForEachRow(rows, []any{&c.name, &c.sqlType, &s.table, &s.Rows}, func() error {
		s.theirs = append(s.theirs, c)
		return nil
	})
	if err != nil {
		return fmt.Errorf("read the source: %w", err)
	}
	if len(s.theirs) == 0 {
		return mappingErrorf("the source has no table or view %s: outside the schema public, write SCHEMA.TABLE", s.opts.Table)
	}
	s.mapping, err = mapColumns(s.theirs, s.givenColumns())
	if err != nil || !s.mapping.has(colInfo) {
		return err
	}
	return s.sampleAnswers(ctx)
}

// givenColumns leaves the column `account` out where it is not needed, unless the user has mapped
// it. In another system's table, that name may mean anything.
func (s *Source) givenColumns() map[string]string {
	given := map[string]string{}
	if s.opts.Account != "" || config.OnlyDefault(s.opts.Accounts) {
		given["account"] = ""
	}
	maps.Copy(given, s.opts.Columns)
	return given
}

// sampleAnswers finds the fields that the answers have. The registry leaves empty fields out, but so
// does a system that kept only some. A field that no answer has is therefore unknown, not empty.
func (s *Source) sampleAnswers(ctx context.Context) error {
	var answer []byte
	answers := s.mapping[colInfo].expression()
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %[1]s IS NOT NULL LIMIT %[3]d", answers, s.table, answersSampled)
	rows, _ := s.tx.Query(ctx, query)
	_, err := pgx.ForEachRow(rows, []any{&answer}, func() error {
		_, _ = eachField(answer, func(key string, _ jx.Raw) { // A broken answer is rejected later, with its row.
			if f := field.ByKey([]byte(key)); f != nil {
				s.inAnswers[f] = true
			}
		})
		return nil
	})
	if err != nil {
		return fmt.Errorf("read the source: %w", err)
	}
	return nil
}

// read passes on the rows in chunks, each of which has all the rows of its codes.
func (s *Source) read(ctx context.Context, take func([]row) error) error {
	var expressions []string
	for _, c := range s.mapping {
		expressions = append(expressions, c.expression())
	}
	query := fmt.Sprintf("SELECT %s, %s FROM %s ORDER BY %d",
		strings.Join(expressions, ", "), fmt.Sprintf(sortKey, expressions[colCIS]), s.table, len(columns)+1)
	result, _ := s.tx.Query(ctx, query)
	var (
		rows   []row
		size   int
		prefix string // a code whose rows may still follow: a chunk must not end while the sort keys start with it
	)
	for result.Next() {
		values := result.RawValues()
		r := s.parse(values)
		key := string(values[len(columns)])
		start := strings.TrimLeft(r.cis, "'")
		if !strings.HasPrefix(key, start) {
			r = row{id: r.id, redactedCode: r.redactedCode, err: errSpelling}
			start = ""
		}
		if prefix == "" || !strings.HasPrefix(key, prefix) {
			prefix = ""
			if len(rows) >= chunkRows || size >= chunkBytes {
				if err := take(rows); err != nil {
					return s.disconnect(result, err)
				}
				rows = make([]row, 0, len(rows)+len(rows)/50)
				size = 0
			}
		}
		if start != "" && (prefix == "" || len(start) < len(prefix)) {
			prefix = start
		}
		rows = append(rows, r)
		size += len(r.info)
		if len(rows) > chunkRows+maxRowsPerCode {
			return s.disconnect(result, fmt.Errorf("%s has over 500,000 rows: is %s the column of codes?", prefix, s.mapping[colCIS]))
		}
	}
	if err := result.Err(); err != nil {
		return fmt.Errorf("read the source: %w", err)
	}
	return take(rows)
}

// disconnect closes the connection, since closing the result would read all the rest of it.
func (s *Source) disconnect(result pgx.Rows, err error) error {
	s.tx.Conn().PgConn().Conn().Close()
	result.Close()
	return err
}
