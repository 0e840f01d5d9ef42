-- name: insert_check
-- $1 id, $2 max age of an answer, $3 expected owners, $4 ref, $5 check.expiring, $6 check.timeout,
-- $7 the other settings of the rules as JSON, $8 new codes are not tracked, $9 a list keeps the contents of its boxes, $10 account,
-- $11 the file's name, $12 the check whose scans it asks about, or ''.
-- The check is a draft, which nobody sees, until start_check gives it its number of lines.
INSERT INTO sverka.checks (id, fresh_after, owner, ref, expiring, timeout, policy, no_track, open_boxes, account, name, parent)
VALUES ($1, now() - $2::interval, $3, $4, $5, $6, $7::text::jsonb, $8, $9, $10, $11, nullif($12::text, ''));

-- name: insert_page
-- $1 bucket, $2 check, $3 page number, $4 lines with no verdict, $5 the lines as JSON.
INSERT INTO sverka.check_pages (bucket, check_id, page, pending, items) VALUES ($1, $2, $3, $4, $5);

-- name: start_check
-- $1 id, $2 lines, $3 pages, $4 idempotency key, $5 digest of the request, $6 lines of goods as JSON, or null for a list, $7 notes as JSON.
-- The depth is the number of levels of boxes that have been opened. A list has none until a box is met in it.
UPDATE sverka.checks
SET lines = $2, pages = $3, idempotency_key = nullif($4::text, ''), digest = $5, goods = $6, notes = $7::text::jsonb,
    depth = CASE WHEN $6::text IS NOT NULL THEN 0 END
WHERE id = $1;

-- name: find_check_by_key
SELECT id, digest FROM sverka.checks WHERE idempotency_key = $1;

-- name: read_check
SELECT id, CASE WHEN ended_at IS NULL THEN 'running' ELSE 'done' END, ref, owner, created_at, fresh_after, ended_at,
       lines, ok, warn, unknown, bad, goods IS NOT NULL, no_track, open_boxes,
       CASE WHEN ended_at IS NULL THEN ''
            WHEN bad > 0 THEN 'bad'
            WHEN unknown > 0 OR lines = 0 OR goods_verdict = 'unknown' THEN 'unknown'
            WHEN warn > 0 OR goods_verdict = 'warn' THEN 'warn'
            ELSE 'ok' END,
       pages, coalesce(depth, 0), policy, expiring, timeout, account, name, notes, scans
FROM sverka.checks
WHERE id = $1 AND lines IS NOT NULL;

-- name: list_checks
-- The newest $2 checks of the accounts $1, or of all if that is null.
SELECT id FROM sverka.checks
WHERE lines IS NOT NULL AND parent IS NULL AND ($1::text[] IS NULL OR account = ANY ($1::text[]))
ORDER BY created_at DESC
LIMIT $2;

-- name: claim_checks
-- Takes a lease of length $1 on the oldest $2 checks that no node works on. If $3 is not empty, it takes only that check, and those for its scans.
-- The column driven_until is the end of the lease.
WITH picked AS MATERIALIZED (
    SELECT id FROM sverka.checks
    WHERE ended_at IS NULL AND lines IS NOT NULL AND coalesce(driven_until < now(), true) AND $3 IN ('', id, parent)
    ORDER BY created_at
    LIMIT $2
    FOR UPDATE SKIP LOCKED
)
UPDATE sverka.checks SET driven_until = now() + $1::interval WHERE id = ANY (ARRAY(SELECT id FROM picked))
RETURNING id;

-- name: set_check_leases
-- Renews the leases of checks $2 for the time $1, or gives them up if $1 is null. It waits for no row, so it cannot deadlock.
WITH picked AS MATERIALIZED (SELECT id FROM sverka.checks WHERE id = ANY ($2::text[]) FOR UPDATE SKIP LOCKED)
UPDATE sverka.checks SET driven_until = now() + $1::interval WHERE id = ANY (ARRAY(SELECT id FROM picked));

-- name: read_pending_pages
-- Those of the $4 pages of check $2 in bucket $1, from number $3 on, that have lines with no verdict.
SELECT page, pending, items FROM sverka.check_pages
WHERE bucket = $1 AND check_id = $2 AND page >= $3 AND page < $3 + $4 AND pending > 0
ORDER BY page;

-- name: read_page
SELECT items FROM sverka.check_pages WHERE bucket = $1 AND check_id = $2 AND page = $3;

-- name: save_page
-- $4 is the number of lines that had no verdict when the page was read, so two nodes cannot both count a verdict.
UPDATE sverka.check_pages SET pending = $5, items = $6 WHERE bucket = $1 AND check_id = $2 AND page = $3 AND pending = $4;

-- name: count_verdicts
-- $2 to $5 are the new verdicts: ok, warn, unknown and bad. $6 says that one of these codes holds others.
-- A list with no boxes to open ends with its last verdict. Any other check ends in end_check.
UPDATE sverka.checks
SET ok = ok + $2, warn = warn + $3, unknown = unknown + $4, bad = bad + $5,
    depth = coalesce(depth, CASE WHEN $6 THEN 0 END),
    ended_at = CASE WHEN ok + warn + unknown + bad + $2 + $3 + $4 + $5 = lines AND depth IS NULL AND NOT $6 THEN now() END
WHERE id = $1;

-- name: read_goods
SELECT coalesce(goods, '[]') FROM sverka.checks WHERE id = $1;

-- name: add_box_contents
-- Adds $3 lines in $4 pages, unless another node has already opened the boxes at depth $2.
UPDATE sverka.checks SET depth = depth + 1, lines = lines + $3, pages = pages + $4 WHERE id = $1 AND depth = $2 AND ended_at IS NULL;

-- name: end_check
-- Stores the final result, unless the check's depth is no longer $2: $3 pages, $4 to $7 the counts of
-- ok, warn, unknown and bad, $8 the lines of goods as JSON or null, $9 their worst verdict.
UPDATE sverka.checks
SET ended_at = now(), pages = $3, ok = $4, warn = $5, unknown = $6, bad = $7,
    lines = $4::integer + $5::integer + $6::integer + $7::integer, goods = $8, goods_verdict = $9
WHERE id = $1 AND depth = $2 AND ended_at IS NULL;

-- name: replace_page
-- $1 bucket, $2 check, $3 page number, $4 the lines as JSON.
UPDATE sverka.check_pages SET items = $4 WHERE bucket = $1 AND check_id = $2 AND page = $3;

-- name: find_expired_checks
-- $1 is the retention.
SELECT id FROM sverka.checks WHERE created_at < now() - $1::interval ORDER BY created_at LIMIT 100;

-- name: delete_check
DELETE FROM sverka.checks WHERE id = $1;

-- name: delete_pages
-- Deletes the pages of check $2 in bucket $1, from number $3 on.
DELETE FROM sverka.check_pages WHERE bucket = $1 AND check_id = $2 AND page >= $3;

-- name: read_code_statuses
-- Reads the codes. It locks nothing, so one statement may read all buckets. The state is left out unless its
-- answer came at states_from or later, or the code has failed. The third column says that the state is no fresh
-- answer whatever its age: it was imported, or fewer fields were tracked at its last check.
SELECT c.cis, v.updated_at, coalesce(v.state_hash = @imported_hash OR v.tracked_fields < @tracked_fields, false),
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END,
       NOT v.forgotten AND coalesce(v.priority = @urgent_priority, false), v.scheduled_at,
       v.failed_at, coalesce(v.cause, ''), v.account, s.status, s.whole_info, s.base_id, s.diff
FROM sverka.codes c,
LATERAL (SELECT * FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current LIMIT 1) v
LEFT JOIN LATERAL (
    SELECT status, whole_info, base_id, diff FROM {{states}}
    WHERE bucket = v.bucket AND code_id = v.code_id AND lifecycle_num = v.lifecycle_num
      AND (v.updated_at >= @states_from OR v.cause IS NOT NULL)
    LIMIT 1
) s ON true
WHERE c.cis = ANY (@codes::text[]);

-- name: read_blockers
-- Why an account cannot ask the registry about urgent codes now, and the earliest time at which that may end.
-- The kind is that of an outage, or 'paused', or 'unserved'.
SELECT name, coalesce(outage, 'unreachable'), cause, probe_at FROM sverka.accounts WHERE down_since IS NOT NULL
UNION ALL
SELECT account, 'paused', paused_by, until FROM sverka.pauses WHERE lane = 'new' AND (until IS NULL OR until > now())
UNION ALL
SELECT a.name, 'unserved', '', now() FROM sverka.accounts a
WHERE (SELECT NOT bool_or(accounts ? a.name) FROM sverka.nodes WHERE expires_at > now());
