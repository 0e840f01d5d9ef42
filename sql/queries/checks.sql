-- name: insert_check
-- The check is a draft, which nobody sees, until start_check gives it its number of lines. policy is the settings
-- of the rules as JSON, and name is the file's. parent is the check that this hidden one serves, or ''.
INSERT INTO sverka.checks (id, created_at, fresh_after, owner, ref, expiring, timeout, policy, no_track, open_boxes, account, name, parent, side)
VALUES (@id, @created_at, @fresh_after, @owners, @ref, @expiring, @timeout, @policy::text::jsonb,
        @no_track, @open_boxes, @account, @name, nullif(@parent::text, ''), @side::text::jsonb);

-- name: insert_page
-- pending is the number of lines with no verdict, and items are the lines as JSON.
INSERT INTO sverka.check_pages (bucket, check_id, page, pending, items) VALUES (@bucket, @check_id, @page, @pending, @items);

-- name: start_check
-- goods are the lines of goods as JSON, or null for a list.
-- The depth is the number of levels of boxes that have been opened. A list has none until a box is met in it,
-- unless it is to be compared with the stock.
UPDATE sverka.checks
SET lines = @lines, pages = @pages, idempotency_key = nullif(@idempotency_key::text, ''), digest = @digest,
    goods = @goods, notes = @notes::text::jsonb,
    depth = CASE WHEN @goods::text IS NOT NULL OR @needs_stock THEN 0 END
WHERE id = @id;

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
       pages, coalesce(depth, 0), policy, expiring, timeout, account, name, notes, scans,
       coalesce(parent, ''), coalesce(refresh, ''), coalesce(judged_by, id), judged_at, accept_after, side, outgoing,
       least(lines, greatest(judged, ok + warn + unknown + bad))
FROM sverka.checks
WHERE id = $1 AND lines IS NOT NULL;

-- name: list_checks
-- The newest $2 checks of the accounts $1, or of all if that is null.
SELECT id FROM sverka.checks
WHERE lines IS NOT NULL AND parent IS NULL AND ($1::text[] IS NULL OR account = ANY ($1::text[]))
ORDER BY created_at DESC
LIMIT $2;

-- name: claim_checks
-- Takes a lease of length $1 on the oldest $2 checks that no node works on. If $3 is not empty, it takes only that check, and its hidden ones.
-- The column driven_until is the end of the lease. One that lies too far ahead was taken before the clock was set back.
WITH picked AS MATERIALIZED (
    SELECT id FROM sverka.checks
    WHERE ended_at IS NULL AND lines IS NOT NULL AND coalesce(driven_until NOT BETWEEN now() AND now() + 2 * $1::interval, true)
      AND $3 IN ('', id, parent)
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
-- Those of the given pages that have lines with no verdict.
SELECT page, pending, items FROM sverka.check_pages
WHERE bucket = @bucket AND check_id = @check_id AND page >= @first_page AND page < @first_page + @pages AND pending > 0
ORDER BY page;

-- name: read_page
SELECT items FROM sverka.check_pages WHERE bucket = $1 AND check_id = $2 AND page = $3;

-- name: save_page
-- pending_before is the number of lines that had no verdict when the page was read, so two nodes cannot both count a verdict.
UPDATE sverka.check_pages SET pending = @pending, items = @items
WHERE bucket = @bucket AND check_id = @check_id AND page = @page AND pending = @pending_before;

-- name: set_progress
-- The check $1 has $2 lines with verdicts, counting those that are not stored yet.
UPDATE sverka.checks SET judged = greatest(judged, $2) WHERE id = $1;

-- name: count_verdicts
-- Adds new verdicts to the counts. has_boxes says that one of these codes holds others.
-- A list with no boxes to open ends with its last verdict. Any other check ends in end_check.
UPDATE sverka.checks
SET ok = ok + @ok, warn = warn + @warn, unknown = unknown + @unknown, bad = bad + @bad,
    depth = coalesce(depth, CASE WHEN @has_boxes THEN 0 END),
    ended_at = CASE WHEN ok + warn + unknown + bad + @ok + @warn + @unknown + @bad = lines
                     AND depth IS NULL AND NOT @has_boxes THEN now() END
WHERE id = @id;

-- name: read_goods
SELECT coalesce(goods, '[]') FROM sverka.checks WHERE id = $1;

-- name: add_lines
-- Adds lines, their pages and the verdicts that they have, unless another node has already done so at that depth.
UPDATE sverka.checks
SET depth = depth + 1, lines = lines + @lines, pages = pages + @pages,
    ok = ok + @ok, warn = warn + @warn, unknown = unknown + @unknown, bad = bad + @bad
WHERE id = @id AND depth = @depth AND ended_at IS NULL;

-- name: end_check
-- Stores the final result, unless the check's depth is no longer the given one.
-- goods are the lines of goods as JSON, or null, and goods_verdict is their worst verdict.
UPDATE sverka.checks
SET ended_at = now(), pages = @pages, ok = @ok, warn = @warn, unknown = @unknown, bad = @bad,
    lines = @ok::integer + @warn::integer + @unknown::integer + @bad::integer, goods = @goods, goods_verdict = @goods_verdict,
    outgoing = @outgoing
WHERE id = @id AND depth = @depth AND ended_at IS NULL;

-- name: replace_page
UPDATE sverka.check_pages SET items = @items WHERE bucket = @bucket AND check_id = @check_id AND page = @page;

-- name: reserve_refresh
-- Makes $2 the refresh of check $1, unless it has one. Returns its refresh, and the check that holds its pages.
UPDATE sverka.checks SET refresh = coalesce(refresh, $2) WHERE id = $1 RETURNING refresh, coalesce(judged_by, id);

-- name: insert_refresh
-- It has no lines yet. It asks about the answers that are older than ask_age, and if none comes takes one up to max_age.
INSERT INTO sverka.checks (
    id, parent, depth, lines, pages, open_boxes, fresh_after, accept_after, owner, ref, expiring, timeout, policy, no_track, account, goods, side
)
SELECT @id::text, id, @depth::integer, 0, 0, true, now() - @ask_age::interval, now() - @max_age::interval,
       owner, ref, expiring, timeout, policy, no_track, account, goods, side
FROM sverka.checks WHERE id = @parent;

-- name: adopt_refresh
-- Makes the result of the finished refresh $1 that of its check.
UPDATE sverka.checks c
SET refresh = NULL, judged_by = r.id, judged_at = r.created_at, lines = r.lines, pages = r.pages,
    ok = r.ok, warn = r.warn, unknown = r.unknown, bad = r.bad, goods_verdict = r.goods_verdict
FROM (SELECT * FROM sverka.checks WHERE id = $1 LIMIT 1) r
WHERE c.id = (SELECT parent FROM sverka.checks WHERE id = $1) AND c.refresh = r.id;

-- name: find_old_refreshes
-- Those of check $1, apart from $2.
SELECT id FROM sverka.checks WHERE parent = $1 AND accept_after IS NOT NULL AND id <> $2;

-- name: find_hidden_checks
SELECT id FROM sverka.checks WHERE parent = $1;

-- name: find_expired_checks
-- $1 is the retention.
SELECT id FROM sverka.checks WHERE created_at < now() - $1::interval ORDER BY created_at LIMIT 100;

-- name: delete_check
DELETE FROM sverka.checks WHERE id = $1;

-- name: delete_pages
-- Deletes the pages of check $2 in bucket $1, from number $3 on.
DELETE FROM sverka.check_pages WHERE bucket = $1 AND check_id = $2 AND page >= $3;

-- name: read_blockers
-- Why an account cannot ask the registry about urgent codes now, and the earliest time at which that may end.
-- The kind is that of an outage, or 'paused', or 'unserved'.
SELECT name, coalesce(outage, 'unreachable'), cause, probe_at FROM sverka.accounts WHERE down_since IS NOT NULL
UNION ALL
SELECT account, 'paused', paused_by, until FROM sverka.pauses WHERE lane = 'new' AND (until IS NULL OR until > now())
UNION ALL
SELECT a.name, 'unserved', '', now() FROM sverka.accounts a
WHERE (SELECT NOT bool_or(accounts ? a.name) FROM sverka.nodes WHERE expires_at > now());
