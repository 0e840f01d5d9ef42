package history_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-faster/jx"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"pgregory.net/rapid"

	"sverka/internal/code/field"
	"sverka/internal/code/packed"
	"sverka/internal/history"
	"sverka/internal/postgres"
	"sverka/internal/postgres/storable"
	"sverka/internal/simulator"
	"sverka/internal/testkit/apitest"
	"sverka/internal/testkit/pgtest"
	"sverka/internal/transfer/export"
	"sverka/sql"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "150", "rapid.nofailfile": "true"} {
		_ = flag.Set(name, value)
	}
	pgtest.Main(m)
}

// store makes each answer the first version of the matching code, in bucket 0. The codes get the ids that follow after.
func store(t pgtest.TB, pool *pgxpool.Pool, after int, codes, answers []string) {
	t.Helper()
	pgtest.Must(t, postgres.Transact(t.Context(), pool, func(tx *postgres.Tx) error {
		var (
			w          history.Writer
			unreadable []int
		)
		tx.Queue(sql.Query("insert_codes"), pgx.StrictNamedArgs{"bucket": 0, "last_id": after, "codes": codes, "ref": ""})
		tx.Queue(sql.Query("insert_first_versions"), pgx.StrictNamedArgs{
			"bucket": 0, "last_id": after, "codes": codes, "account": "default",
			"priority": 0, "scheduled_at": time.Now(), "check_only": false,
		})
		for i, code := range codes {
			state, err := field.Parse("INTRODUCED", []byte(answers[i]))
			if err != nil {
				unreadable = append(unreadable, after+i+1)
			}
			info, err := new(packed.Splitter).Pack(code, state, *jx.DecodeStr(answers[i]))
			pgtest.Must(t, err)
			w.AddState(history.VersionKey{CodeID: int32(after + i + 1), Number: 1, CIS: code}, time.Now(), "INTRODUCED", info)
		}
		err := w.Write(t.Context(), tx)
		// The client fails such an answer, so it can only be from before values were stored beside it.
		tx.Queue("UPDATE sverka.states SET blocked = NULL WHERE bucket = 0 AND code_id = ANY ($1)", unreadable)
		return err
	}))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(quoted))
}

var (
	keys = strings.Fields(`"cis" "requestedCis" "gtin" "statusEx" "ownerInn" "parent" "ogvs" "child" "expirationDate" "expirations" "productName"
		"productGroup" "status" "markWithdraw" "partialSaleInfo" "isTracking" "sverkaImported" "emissionDate" "producedDate" "a" "A" "ключ" "a\/b" "a/b"`)
	oddValues = []string{
		`null`, `true`, `false`, `""`, `"EMPTY"`, `[]`, `{ }`, `"-"`, `"*"`, `"@1"`, `-1`, `-0`, `1.50`, `1e2`, `12345678901234567890123`, `["RPN"]`,
		`"2026-02-28T23:59:59.999Z"`, `"1970-01-01T00:00:00.000Z"`, `"2199-12-31T23:59:59.999Z"`, `"1969-12-31T23:59:59.999Z"`, `"9999-12-31T00:00:00.001Z"`,
		`"2026-02-30T00:00:00.000Z"`, `"2026-02-28T23:59:59,999Z"`, `"2026-02-28T1:59:59.9990Z"`, `"2026-02-28t23:59:59.999Z"`, `"2026-02-28T24:00:00.000Z"`,
		`"a\"b\\c\/d\n"`, `"%s %1$s"`, "[\n1 ,\t2 ]",
	}
	// These make an answer too odd to pack.
	rareKeys   = []string{`""`, `"\""`, `"\u001f"`, `"\n"`}
	rareValues = []string{`"\u001f\u001e"`, `"\u0000"`, `"\ud800"`, "\"\xff\"", `1e999999`, `"` + strings.Repeat("long ", 3000) + `"`}
)

func drawValue(t *rapid.T, code string, depth int) string {
	switch n := rapid.IntRange(0, 99).Draw(t, "kind"); {
	case n == 50:
		return rapid.SampledFrom(rareValues).Draw(t, "rare")
	case n > 90 && depth < 3:
		return "[" + drawValue(t, code, depth+1) + `, {"expirationStorageDate": ` + drawValue(t, code, depth+1) + "}]"
	case n > 80:
		return quote(code)
	case n > 70:
		return time.UnixMilli(rapid.Int64Range(-1e12, 8e12).Draw(t, "time")).UTC().Format(`"2006-01-02T15:04:05.000Z"`)
	case n > 60:
		return quote(rapid.StringMatching(`[ -~а-я😀]*`).Draw(t, "text"))
	}
	return rapid.SampledFrom(oddValues).Draw(t, "value")
}

// drawAnswer mostly keeps to the given keys, so that answers share their bases.
func drawAnswer(t *rapid.T, code string, shared []string) string {
	members := []string{`"padding": "` + strings.Repeat("x", 250) + `"`}
	for _, key := range shared {
		switch rapid.IntRange(0, 40).Draw(t, "key") {
		case 20:
			key = rapid.SampledFrom(rareKeys).Draw(t, "rare key")
		case 21, 22, 23:
			continue
		}
		members = append(members, key+" : "+drawValue(t, code, 0))
	}
	answer := "{" + strings.Join(rapid.Permutation(members).Draw(t, "order"), " ,") + " }"
	if rapid.IntRange(0, 40).Draw(t, "top") == 20 {
		answer = "[" + answer + "]"
	}
	clean, err := storable.JSON(jx.DecodeStr(answer))
	pgtest.Must(t, err)
	return string(clean)
}

func TestAnyAnswerComesBackEqual(t *testing.T) {
	t.Parallel()
	pool, stored := pgtest.New(t), 0
	rapid.Check(t, func(t *rapid.T) {
		shared := rapid.SliceOfNDistinct(rapid.SampledFrom(keys), 0, 12, rapid.ID).Draw(t, "keys")
		shared = append(shared, rapid.SliceOfN(rapid.SampledFrom(keys), 0, 1).Draw(t, "a repeated key")...)
		var codes, answers []string
		for i := range 8 {
			codes = append(codes, fmt.Sprint(stored+i, `"\<%`))
			answers = append(answers, drawAnswer(t, codes[i], shared))
		}
		store(t, pool, stored, codes, answers)
		for i, code := range codes {
			stored++
			compareViews(t, pool, code, answers[i])
			compareFields(t, pool, stored, answers[i])
		}
	})
	compareExport(t, pool, stored)
	packed := pgtest.Value[int](t, pool, "SELECT count(diff) FROM sverka.states")
	differing := pgtest.Value[int](t, pool, "SELECT count(*) FROM sverka.states WHERE diff <> ''")
	if packed == stored || differing < stored/5 {
		t.Errorf("of %d answers, %d were packed and %d differ from their bases: the test proves too little", stored, packed, differing)
	}
}

// compareExport holds an export, which has a statement and an unpacking of its own, against the view.
func compareExport(t *testing.T, pool *pgxpool.Pool, rows int) {
	t.Helper()
	var lines strings.Builder
	_, err := export.Write(t.Context(), &lines, pool, export.Options{JSON: true, History: true})
	pgtest.Must(t, err)
	pgtest.Equal(t, "exported rows that the view has", pgtest.Value[int](t, pool, `
		SELECT count(*) FROM (
			SELECT (jsonb_populate_record(NULL::sverka.code_history, line::jsonb)).* FROM unnest($1::text[]) AS line
			INTERSECT SELECT * FROM sverka.code_history
		) same`, slices.Collect(strings.Lines(lines.String()))), rows)
}

// compareViews compares each column with what plain SQL reads from the whole answer.
func compareViews(t *rapid.T, pool *pgxpool.Pool, code, answer string) {
	for _, view := range []string{"current_codes", "code_history"} {
		got := pgtest.Value[string](t, pool, `SELECT (info, status_ex, owner_inn, gtin, parent, product_name, product_group, blocked, expires_at)::text
			FROM sverka.`+view+` WHERE cis = $1`, code)
		pgtest.Equal(t, view, got, pgtest.Value[string](t, pool, `
			SELECT (a, nullif(nullif(a ->> 'statusEx', ''), 'EMPTY'), nullif(nullif(a ->> 'ownerInn', ''), 'EMPTY'),
			        nullif(nullif(a ->> 'gtin', ''), 'EMPTY'), nullif(nullif(a ->> 'parent', ''), 'EMPTY'),
			        nullif(nullif(a ->> 'productName', ''), 'EMPTY'), nullif(nullif(a ->> 'productGroup', ''), 'EMPTY'),
			        sverka.is_blocked('', a -> 'ogvs'), sverka.expires_at(a -> 'expirationDate', a -> 'expirations'))::text
			FROM (SELECT $1::text::jsonb AS a) given`, answer))
	}
}

// unpack reads a state as a read of many codes does. It returns nil for an answer that is stored whole.
func unpack(t *rapid.T, pool *pgxpool.Pool, id int) (state *field.State) {
	pgtest.Must(t, postgres.Snapshot(t.Context(), pool, func(tx *postgres.Tx) (err error) {
		var answer history.Packed
		tx.Scan([]any{&answer.Status, &answer.BaseID, &answer.Diff}, "SELECT status, base_id, diff FROM sverka.states WHERE bucket = 0 AND code_id = $1", id)
		if err := tx.Flush(t.Context()); err != nil || !answer.Diff.Valid {
			return err
		}
		var unpacker history.Unpacker
		unpacker.Want(answer)
		pgtest.Must(t, unpacker.ReadBases(t.Context(), tx))
		state, err = unpacker.Unpack(answer)
		return err
	}))
	return state
}

// compareFields holds what the program reads of a stored answer against what it read of the registry's.
func compareFields(t *rapid.T, pool *pgxpool.Pool, id int, answer string) {
	var stored history.Stored
	pgtest.Must(t, postgres.Send(t.Context(), pool, func(tx *postgres.Tx) {
		tx.Scan([]any{nil, &stored.Status, &stored.Info}, sql.Query("read_unconfirmed"), 0, []int{id}, []int{1})
	}))
	want, err := field.Parse("INTRODUCED", []byte(answer))
	if err != nil || strings.Contains(answer, "1e2") { // Such an answer fails its look-up, or has a number that jsonb respells.
		return
	}
	got, err := stored.Parse()
	pgtest.Must(t, err)
	if fromBase := unpack(t, pool, id); fromBase != nil {
		pgtest.Equal(t, "the state on top of its base's", fmt.Sprintf("%q", fromBase), fmt.Sprintf("%q", got))
	}
	pgtest.Equal(t, "the hash of "+answer, got.Hash(), want.Hash())
	pgtest.Equal(t, "the imported fields", fmt.Sprint(got.Known), fmt.Sprint(want.Known))
}

func TestTheDeepestAnswerThatIsPackedCanBeRead(t *testing.T) {
	t.Parallel()
	pool, answer := pgtest.New(t), `{"a":`+strings.Repeat("[", 4090)+strings.Repeat("]", 4090)+"}"
	store(t, pool, 0, []string{"deep"}, []string{answer})
	pgtest.Equal(t, "packed", pgtest.Value[int](t, pool, "SELECT count(diff) FROM sverka.states"), 1)
	pgtest.Equal(t, "info", strings.Replace(pgtest.Value[string](t, pool, "SELECT info::text FROM sverka.current_codes"), " ", "", 1), answer)
}

func TestPackingNeverTakesMoreRoom(t *testing.T) {
	t.Parallel()
	const baseOverhead = 60 // a row's header and its index entry
	codes := apitest.Codes(0, 1000)
	simulated := simulatedAnswers(t, codes)
	for name, c := range map[string]struct {
		change   func(answer string, n int) string
		maxShare float64
	}{
		"codes of a few products": {func(answer string, _ int) string { return answer }, 0.25},
		"a product for each code": {func(answer string, n int) string {
			return strings.Replace(answer, `"gtin":"`, fmt.Sprint(`"gtin":"`, n), 1)
		}, 1},
		"a new key in each": {func(answer string, n int) string { return fmt.Sprintf(`{"key %d":1,`, n) + answer[1:] }, 1},
	} {
		pool, answers := pgtest.New(t), []string{}
		for n, answer := range simulated {
			answers = append(answers, c.change(answer, n))
		}
		store(t, pool, 0, codes, answers)
		packed := pgtest.Value[float64](t, pool, "SELECT sum(coalesce(pg_column_size(whole), pg_column_size(diff) + 4)) FROM sverka.states") +
			pgtest.Value[float64](t, pool, "SELECT sum(pg_column_size(keys) + pg_column_size(vals) + $1) FROM sverka.base_answers", baseOverhead)
		whole := pgtest.Value[float64](t, pool, "SELECT sum(pg_column_size(answer::jsonb)) FROM unnest($1::text[]) answer", answers)
		if t.Logf("%s: %.2f of the room", name, packed/whole); packed/whole > c.maxShare {
			t.Fail()
		}
	}
}

func simulatedAnswers(t *testing.T, codes []string) (infos []string) {
	t.Helper()
	body, _ := json.Marshal(codes)
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, simulator.BasePath+"/cises/info", bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+simulator.StaticToken)
	request.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	simulator.New(simulator.Options{}).ServeHTTP(reply, request)
	var items []struct{ CisInfo json.RawMessage }
	pgtest.Must(t, json.Unmarshal(reply.Body.Bytes(), &items))
	for _, item := range items {
		infos = append(infos, string(item.CisInfo))
	}
	return infos
}
