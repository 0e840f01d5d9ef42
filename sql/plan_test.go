package sql_test

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"sverka/internal/postgres"
	"sverka/internal/testkit/pgtest"
	"sverka/sql"
)

// scansOrFinds is the plan of {{versions}}.
const scansOrFinds = `(?s)using versions_current [^\n]*\n[^\n]*Index Cond: .bucket[^\n]*\n[^\n]*hashed SubPlan.*` +
	`using codes_pkey [^\n]*\n[^\n]*Index Cond: [^\n]*cis.*using versions_current [^\n]*\n[^\n]*Index Cond: [^\n]*code_id`

// findsEach is the plan of a read across buckets.
const findsEach = `(?s)using codes_pkey [^\n]*\n[^\n]*Index Cond: .cis.*using versions_current [^\n]*\n[^\n]*code_id` +
	`.*using states_pkey [^\n]*\n[^\n]*code_id`

// plans has, for each statement on a large table, a pattern that its plan must match.
var plans = map[string]string{
	"claim_waiting":            `using versions_waiting .*\n.*Index Cond: .*bucket.*account.*priority.*scheduled_at`,
	"claim_processed":          `using versions_recheck .*\n.*Index Cond: .*bucket.*account.*cadence.*updated_at`,
	"find_waiting_heads":       `using versions_waiting .*\n.*Index Cond: .*bucket.*account.*priority`,
	"find_processed_heads":     `using versions_recheck .*\n.*Index Cond: .*bucket.*account.*cadence`,
	"count_waiting":            `using versions_waiting .*\n.*Index Cond: .*account`,
	"count_processed":          `using versions_recheck .*\n.*Index Cond: .*account`,
	"any_claimed_or_retrying":  `using versions_failing .*\n.*Index Cond: .*account`,
	"accounts_with_waiting":    `using versions_waiting .*\n.*Index Cond: .*bucket.*account`,
	"move_code":                `using versions_current .*\n.*Index Cond: .*code_id`,
	"find_accounts":            `(?s)using codes_pkey [^\n]*\n[^\n]*Index Cond: .cis.*using versions_current [^\n]*\n[^\n]*code_id`,
	"find_codes":               scansOrFinds,
	"locate_claimed":           `using versions_current .*\n.*Index Cond: .*code_id`,
	"read_unconfirmed":         `using states_pkey .*\n.*Index Cond: .*code_id`,
	"complete_state":           `using states_pkey .*\n.*Index Cond: .*code_id`,
	"read_versions":            `using states_pkey .*\n.*Index Cond: .*code_id`,
	"read_state":               `using states_pkey .*\n.*Index Cond: .*code_id`,
	"read_changes":             `using states_changes .*\n.*Index Cond: .*bucket.*first_seen_at`,
	"find_changed_buckets":     `using states_changes .*\n.*Index Cond: .*bucket.*first_seen_at`,
	"read_events":              `using events_pkey .*\n.*Index Cond: .*bucket.*seq`,
	"read_field_events":        `using events_pkey .*\n.*Index Cond: .*bucket.*seq`,
	"scan_states":              `(?s)using versions_current [^\n]*\n[^\n]*Index Cond: [^\n]*code_id.*using states_pkey [^\n]*\n[^\n]*code_id`,
	"read_states":              `(?s)using versions_current [^\n]*\n[^\n]*Index Cond: [^\n]*code_id.*using states_pkey [^\n]*\n[^\n]*code_id`,
	"find_entries":             `using index_entries_pkey .*\n.*Index Cond: .*bucket.*value_hash.*code`,
	"probe_entries":            `using index_entries_pkey .*\n.*Index Cond: .*bucket.*value_hash.*code`,
	"lock_tombstones":          `using index_entries_removed`,
	"read_records":             scansOrFinds + `.*using states_pkey [^\n]*\n[^\n]*code_id`,
	"find_overdue_codes":       `(?s)using versions_recheck [^\n]*\n[^\n]*updated_at.*using versions_recheck [^\n]*\n[^\n]*updated_at.*using versions_waiting [^\n]*\n[^\n]*priority`,
	"find_future_buckets":      `(?s)using versions_recheck [^\n]*\n[^\n]*cadence[^\n]*updated_at.*using versions_failing.*using versions_current [^\n]*\n[^\n]*code_id`,
	"read_open_discrepancies":  `using open_discrepancies_pkey .*\n.*Index Cond: .cis`,
	"delete_states":            `using states_pkey .*\n.*Index Cond: .*code_id`,
	"delete_past_versions":     `using past_versions_pkey .*\n.*Index Cond: .*code_id`,
	"delete_codes":             `using codes_pkey .*\n.*Index Cond: .*cis`,
	"lock_long_forgotten":      `using versions_current .*\n.*Index Cond: .*code_id`,
	"read_bases":               `using base_answers_pkey .*\n.*Index Cond: .*id`,
	"sample_codes":             `using versions_current .*\n.*Index Cond: .*bucket.*code_id`,
	"read_scans":               `using scans_pkey .*\n.*Index Cond: .*check_id.*number`,
	"locate_codes":             `(?s)using listed_pkey [^\n]*\n[^\n]*Index Cond: .cis.*using contents_pkey [^\n]*\n[^\n]*Index Cond: .cis`,
	"read_listed":              `using listed_by_place .*\n.*Index Cond: .*place.*bucket`,
	"find_listed":              `using listed_pkey .*\n.*Index Cond: .*cis`,
	"delete_listed":            `using listed_pkey .*\n.*Index Cond: .*cis`,
	"read_earlier_states":      `(?s)using codes_pkey [^\n]*\n[^\n]*Index Cond: .cis.*using states_pkey [^\n]*\n[^\n]*code_id`,
	"read_contents":            `using contents_by_box .*\n.*Index Cond: .box`,
	"delete_contents":          `using contents_by_box .*\n.*Index Cond: .box`,
	"accept_discrepancies":     `using open_discrepancies_pkey .*\n.*Index Cond: \(+cis`,
	"read_own_discrepancies":   `using open_discrepancies_pkey .*\n.*Index Cond: .cis`,
	"delete_discrepancies":     `using open_discrepancies_pkey .*\n.*Index Cond: .cis`,
	"find_old_stays":           `using stays_by_code .*\n.*Index Cond: .cis`,
	"delete_stays":             `using stays_by_code .*\n.*Index Cond: .cis`,
	"read_stock_changes":       `using stock_changes_in_order .*\n.*Index Cond: .at`,
	"read_discrepancy_history": `(?s)using open_discrepancies_pkey [^\n]*\n[^\n]*Index Cond: .cis.*using closed_discrepancies_by_code [^\n]*\n[^\n]*Index Cond: .cis`,
	"list_documents":           `Backward using documents_in_order`,
	"list_deliveries":          `using documents_by_identity .*\n.*Index Cond: .identity`,
	"find_long_forgotten":      `(?s)using listed_pkey [^\n]*\n[^\n]*Index Cond: [^\n]*cis.*using contents_pkey [^\n]*\n[^\n]*Index Cond: [^\n]*cis`,
	"read_claimed":             `Tid Scan`,
	"enqueue_urgent":           `Tid Scan`,
	"restore_queued_codes":     `Tid Scan`,
	"touch_moved":              `using versions_current .*\n.*Index Cond: .bucket.*\n.*hashed SubPlan`,
	"touch_versions":           `Tid Scan`,
	"answer_versions":          `Tid Scan`,
	"fail_versions":            `Tid Scan`,
	"raise_priority":           `Tid Scan`,
	"restore_codes":            `Tid Scan`,
	"forget_codes":             `Tid Scan`,
}

// A statement that passes over leased codes must find them in a hash table, or its cost would grow with the square of their number.
func TestLeasedCodesAreHashed(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	for name := range strings.FieldsSeq("claim_waiting claim_processed find_waiting_heads find_processed_heads count_waiting sample_answered") {
		pgtest.Contains(t, explain(t, pool, sql.Query(name)), "hashed SubPlan")
	}
}

var slow = regexp.MustCompile(`Seq Scan on (codes|\w*versions|states|events|index_entries)|Sort`)

// Plans are made once per connection, perhaps while the tables are still empty.
func TestStatementsUseTheirIndexes(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	for _, stage := range []struct {
		name    string
		prepare func()
	}{
		{"new", func() {}},
		{"analyzed while empty", func() { pgtest.Exec(t, pool, "VACUUM ANALYZE") }},
		{"with history", func() { fillHistory(t, pool) }},
	} {
		stage.prepare()
		wantPlan := func(name, statement, want string) {
			plan := explain(t, pool, statement)
			ofShard := plan[max(strings.Index(plan, "Task Count"), 0):] // Citus must sort what several shards return.
			if !regexp.MustCompile(want).MatchString(plan) || slow.MatchString(ofShard) {
				t.Errorf("%s, %s:\n%s", name, stage.name, plan)
			}
		}
		for name, want := range plans {
			wantPlan(name, sql.Query(name), want)
		}
		wantPlan("read_records across buckets", sql.AcrossBuckets("read_records"), findsEach)
	}
}

func TestHotStatementsGoToOneShard(t *testing.T) {
	if pgtest.Citus == "" {
		t.Skip("set SVERKA_TEST_CITUS, as docs/architecture.md says")
	}
	pool := pgtest.New(t)
	for name := range strings.FieldsSeq(`
		claim_waiting claim_processed take_lease renew_lease end_lease lock_bucket set_last_numbers update_counters move_code
		read_claimed locate_claimed touch_versions insert_past_versions answer_versions insert_states fail_versions touch_moved
		read_records find_codes read_lease read_leases leave_leases insert_codes insert_first_versions enqueue_urgent
		insert_events read_events read_field_events write_entries correct_entries find_entries read_states read_code read_versions read_state`) {
		if plan := explain(t, pool, sql.Query(name)); !oneTask.MatchString(plan) {
			t.Errorf("%s:\n%s", name, plan)
		}
	}
}

// An insert of arrays is planned on the coordinator, which then sends the rows to their one shard.
var oneTask = regexp.MustCompile(`^Custom Scan \(Citus Adaptive\).*\n\s*Task Count: 1\n|INSERT/SELECT method: pull to coordinator`)

// Users' sessions have none of sverka's planner settings.
func TestViewsFindACodeByIndex(t *testing.T) {
	t.Parallel()
	pool := pgtest.New(t)
	fillHistory(t, pool)
	for view, versions := range map[string]int{"current_codes": 1, "code_history": 3} {
		for _, columns := range []string{"*", "lifecycle_num"} {
			query := "SELECT " + columns + " FROM sverka." + view + " WHERE cis = 'code 777'"
			plan := strings.Join(pgtest.Column[string](t, pool, "EXPLAIN "+query), "\n")
			if slow.MatchString(plan) || !strings.Contains(plan, "codes_pkey") {
				t.Errorf("%s:\n%s", query, plan)
			}
			pgtest.Equal(t, view, pgtest.Value[int](t, pool, "SELECT count(*) FROM ("+query+") found"), versions)
		}
	}
}

func fillHistory(t *testing.T, pool *pgxpool.Pool) {
	t.Helper()
	pgtest.Exec(t, pool, `
		INSERT INTO sverka.codes (bucket, id, cis) SELECT n % 256, n, 'code ' || n FROM generate_series(1, 20000) n;
		INSERT INTO sverka.versions (bucket, code_id, cis, lifecycle_num, is_current, record_status, updated_at, priority, scheduled_at, account)
		SELECT bucket, id, cis, v, v = 3, (CASE WHEN v = 3 AND id % 5 = 0 THEN 'NEW' ELSE 'PROCESSED' END)::sverka.record_status,
		       now() - id * interval '1s', id % 3, now(), 'default'
		FROM sverka.codes, generate_series(1, 3) v;
		INSERT INTO sverka.states (bucket, code_id, lifecycle_num, first_seen_at, status)
		SELECT bucket, code_id, lifecycle_num, now(), 'INTRODUCED' FROM sverka.versions;
		ANALYZE`)
}

// samples are values by type, as Citus plans for the values that it is given.
var samples = map[string]string{
	"timestamp with time zone": "2026-01-01", "timestamp with time zone[]": "{2026-01-01,2026-01-02}", "interval": "1s", "boolean": "true",
	"text[]": "{1" + strings.Repeat(",2", 25) + "}", // enough codes for both halves of {{versions}}
	"tid[]":  `{"(0,1)","(0,2)"}`, "smallint[]": "{1,2}", "integer[]": "{1,2}", "bigint[]": "{1,2}", "boolean[]": "{t,f}",
}

var shardSuffix = regexp.MustCompile(`_\d{6}\b`)

// explain returns the plan that a statement gets in one of sverka's transactions.
func explain(t *testing.T, pool *pgxpool.Pool, query string) string {
	t.Helper()
	query, _, err := pgx.NamedArgs{}.RewriteQuery(t.Context(), nil, query, nil) // PREPARE takes only numbered parameters.
	pgtest.Must(t, err)
	var lines []struct{ Text string }
	pgtest.Must(t, postgres.Transact(t.Context(), pool, func(tx *postgres.Tx) error {
		tx.Queue("DO $do$ BEGIN EXECUTE $query$PREPARE explained AS " + query + "$query$; END $do$")
		var types []string
		tx.Scan([]any{&types}, "SELECT parameter_types::text[] FROM pg_prepared_statements WHERE name = 'explained'")
		if err := tx.Flush(t.Context()); err != nil {
			return err
		}
		for i, name := range types {
			types[i] = "'" + cmp.Or(samples[name], "1") + "'"
		}
		postgres.Collect(tx, &lines, strings.TrimSuffix("EXPLAIN EXECUTE explained("+strings.Join(types, ", ")+")", "()"))
		tx.Queue("DEALLOCATE explained")
		return nil
	}))
	var plan strings.Builder
	for _, line := range lines {
		plan.WriteString(line.Text + "\n")
	}
	return shardSuffix.ReplaceAllString(plan.String(), "")
}
