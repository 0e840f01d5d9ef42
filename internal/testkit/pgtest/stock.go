package pgtest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// fromScratch works out the stock and the discrepancies from the places' lists and the history alone. It
// shares nothing with the product's reviews. It copies its sources, because Citus takes no recursive query.
const fromScratch = `
CREATE TEMP TABLE owners ON COMMIT DROP AS SELECT key AS account, value AS inn FROM jsonb_each_text('%s');
CREATE TEMP TABLE lists ON COMMIT DROP AS SELECT cis, place, account FROM sverka.listed;
CREATE TEMP TABLE got_stock ON COMMIT DROP AS SELECT * FROM sverka.stock;
CREATE TEMP TABLE got ON COMMIT DROP AS SELECT * FROM sverka.discrepancies;
CREATE TEMP TABLE stays ON COMMIT DROP AS SELECT * FROM sverka.stock_history;
CREATE INDEX ON stays (cis);
CREATE TEMP TABLE history ON COMMIT DROP AS SELECT * FROM sverka.code_history;
CREATE TEMP TABLE facts ON COMMIT DROP AS
SELECT *, coalesce(nullif(info -> 'child', 'null'), '[]') AS child, status LIKE 'DISAGGREGAT%%' AS unpacked,
       status IN ('RETIRED', 'WITHDRAWN', 'WRITTEN_OFF') AS retired, info -> 'markWithdraw' IS NOT DISTINCT FROM 'true' AS marked,
       info -> 'isTracking' IS DISTINCT FROM 'false' AS tracked, (account, owner_inn) IN (SELECT * FROM owners) AS ours,
       owner_inn IN (SELECT inn FROM owners) AS of_group,
       coalesce(status_ex, '') IN ('WAIT_SHIPMENT', 'WAIT_TRANSFER_TO_OWNER', 'MOVING_BY_UD') AS moving,
       cis ~ '^(00)?\d{18}$' OR coalesce(info ->> 'generalPackageType', info ->> 'packageType', '') ~ '^(BOX|ATK|LEVEL)' AS is_box,
       least(expires_at, (SELECT min(sverka.time_of(e -> 'expirationStorageDate'))
                          FROM jsonb_array_elements(coalesce(nullif(info -> 'expirations', 'null'), '[]')) e)) AS first_date
FROM history;
ALTER TABLE facts ADD sold boolean;
UPDATE facts SET sold = marked OR retired AND coalesce(info ->> 'withdrawReason', '') IN ('RETAIL', 'DISTANCE', 'VENDING', 'BY_SAMPLES');
CREATE INDEX ON facts (cis);

CREATE TEMP TABLE want_stock ON COMMIT DROP AS
WITH RECURSIVE links AS (
    SELECT cis AS box, inside, CASE WHEN unpacked OR child = '[]' THEN 101 ELSE 1 END AS distance
    FROM facts f, jsonb_array_elements_text(CASE WHEN child <> '[]' THEN child ELSE
        (SELECT child FROM facts WHERE cis = f.cis AND child <> '[]' ORDER BY lifecycle_num DESC LIMIT 1) END) inside
    WHERE is_current AND inside NOT IN (SELECT cis FROM lists)
), placed AS (
    SELECT cis, place, account, 0 AS distance, '{}'::text[] COLLATE "C" AS boxes FROM lists
    UNION ALL
    SELECT inside COLLATE "C", place, account, placed.distance + links.distance, box || boxes
    FROM placed JOIN links ON box = cis WHERE inside <> ALL (boxes)
)
SELECT DISTINCT ON (cis) cis, place, account, boxes[1] AS box FROM placed ORDER BY cis, distance, boxes;

CREATE TEMP TABLE want ON COMMIT DROP AS
WITH code AS (
    SELECT f.*, s.place,
           coalesce(sold AND greatest(p.loaded_at, g.since) < (SELECT max(valid_to) FROM facts WHERE cis = f.cis AND NOT sold), false) AS just_sold
    FROM facts f LEFT JOIN want_stock s USING (cis) LEFT JOIN got_stock g USING (cis) LEFT JOIN sverka.places p ON (p.name, p.account) = (s.place, s.account)
    WHERE is_current
)
SELECT cis, place, reason FROM code, LATERAL (VALUES
    ('retired', retired), ('sold', marked), ('not_introduced', status = 'EMITTED' OR status LIKE 'APPLIED%%'), ('disaggregated', unpacked),
    ('unusable', status_ex IN ('LOST_INVENTORY', 'RESERVED_NOT_USED')), ('blocked', blocked), ('not_found', status = 'NOT_FOUND'),
    ('wrong_owner', NOT of_group AND tracked AND NOT moving), ('other_company', NOT ours AND of_group AND tracked AND NOT moving),
    ('in_transit', NOT ours AND owner_inn IS NOT NULL AND tracked AND moving),
    ('certificate_revoked', jsonb_path_exists(info, '$.certDoc[*] ? (@.statusGroup > 0)') AND NOT jsonb_path_exists(info,
        '$.certDoc[*] ? (!exists(@.statusGroup) || @.statusGroup != 3 && (@.statusGroup < 16 || @.statusGroup > 20))')),
    ('expired', expires_at <= now()), ('expiring', expires_at > now() AND first_date < now() + '168h'),
    ('contents_unknown', is_box AND child = '[]' AND NOT unpacked AND NOT retired AND status <> 'NOT_FOUND')
) rule (reason, applies) WHERE place IS NOT NULL AND applies AND NOT just_sold
UNION ALL SELECT cis, place, 'sold_since_load' FROM code WHERE place IS NOT NULL AND just_sold
  AND cis NOT IN (SELECT cis FROM got WHERE reason = 'sold_unfit')
UNION ALL SELECT cis, place, reason FROM got WHERE reason = 'sold_unfit'
  AND cis IN (SELECT cis FROM facts GROUP BY cis HAVING bool_or(sold) OR min(lifecycle_num) > 1)
UNION ALL SELECT cis, place, 'not_checked' FROM code WHERE place IS NOT NULL AND (status IS NULL OR record_status = 'ERROR')
UNION ALL SELECT cis, place, 'forgotten in stock' FROM code WHERE place IS NOT NULL AND forgotten
UNION ALL SELECT cis, place, 'in_transit' FROM code WHERE place IS NULL AND NOT forgotten AND ours AND moving
UNION ALL SELECT cis, place, 'not_in_stock' FROM code
WHERE place IS NULL AND NOT forgotten AND ours AND NOT moving AND status = 'INTRODUCED'
  AND NOT marked AND tracked AND NOT is_box AND child = '[]'
  AND NOT EXISTS (SELECT FROM stays WHERE cis = code.cis AND until > code.updated_at)
  AND account IN (SELECT account FROM code WHERE place IS NOT NULL)
  AND account IN (SELECT account FROM sverka.balances WHERE taken_at IS NOT NULL)`

const stockDifferences = `
SELECT 'the stock lacks ' || d FROM (SELECT * FROM want_stock EXCEPT ALL SELECT cis, place, account, box FROM got_stock) d
UNION ALL SELECT 'the stock should not have ' || d FROM (SELECT cis, place, account, box FROM got_stock EXCEPT ALL SELECT * FROM want_stock) d
UNION ALL SELECT 'no discrepancy ' || d FROM (SELECT * FROM want EXCEPT ALL SELECT cis, place, reason FROM got) d
UNION ALL SELECT 'a false discrepancy ' || d FROM (SELECT cis, place, reason FROM got EXCEPT ALL SELECT * FROM want) d
UNION ALL SELECT 'an untracked code in stock ' || cis FROM want_stock WHERE cis NOT IN (SELECT cis FROM history)
UNION ALL SELECT 'a code without its place''s account ' || cis FROM want_stock s JOIN history h USING (cis) WHERE s.account <> h.account
UNION ALL SELECT 'a discrepancy of another account ' || cis FROM got JOIN history h USING (cis) WHERE got.account <> h.account AND reason <> 'sold_unfit'
UNION ALL SELECT 'stays that overlap ' || a || b FROM stays a JOIN stays b USING (cis)
WHERE a.ctid < b.ctid AND tstzrange(a.since, a.until) && tstzrange(b.since, b.until)
UNION ALL SELECT 'a wrong count of ' || d FROM (
    SELECT * FROM sverka.places p FULL JOIN (SELECT place AS name, account, count(*) FROM lists GROUP BY 1, 2) l USING (name, account)
    WHERE p.listed IS DISTINCT FROM coalesce(l.count, 0)) d`

// AuditStock ends the test unless the stock and the discrepancies are those that a plain query finds, for
// the default settings and the accounts' tax numbers. No reviews may be left, no limited key may have put
// a box in stock, and no goods may have moved by documents. Of sold_unfit it proves only that the code was once sold,
// unless a purge has taken some of its history.
func AuditStock(t TB, pool *pgxpool.Pool, taxNumbers map[string]string) {
	t.Helper()
	owners, _ := json.Marshal(taxNumbers)
	var (
		ctx         = context.Background()
		differences []string
	)
	Must(t, pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
		for statement := range strings.SplitSeq("SET LOCAL jit = off;\n"+fmt.Sprintf(fromScratch, owners), ";\n") {
			if _, err := tx.Exec(ctx, statement); err != nil {
				return err
			}
		}
		rows, _ := tx.Query(ctx, stockDifferences, pgx.QueryExecModeExec)
		differences, err = pgx.CollectRows(rows, pgx.RowTo[string])
		return err
	}))
	if len(differences) > 0 {
		t.Fatalf("audit: %d differences, such as:\n%s", len(differences), strings.Join(differences[:min(10, len(differences))], "\n"))
	}
}
