-- Reading discrepancies. If reasons or accounts is null, it matches all.

-- name: count_discrepancies
-- By place and reason: how many are open, how many accepted, and since when the oldest open one is.
SELECT place, account, reason, count(*) FILTER (WHERE accepted_at IS NULL), count(accepted_at), min(since) FILTER (WHERE accepted_at IS NULL)
FROM sverka.open_discrepancies
WHERE place BETWEEN @first_place AND @last_place AND since <= @opened_by
  AND (@reasons::text[] IS NULL OR reason = ANY (@reasons)) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
GROUP BY place, account, reason;

-- name: count_discrepancies_by_product
SELECT gtin, max(product), reason, count(*)
FROM sverka.open_discrepancies
WHERE place BETWEEN @first_place AND @last_place AND since <= @opened_by
  AND (@reasons::text[] IS NULL OR reason = ANY (@reasons)) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
  AND (@with_accepted OR accepted_at IS NULL)
GROUP BY gtin, reason;

-- name: list_discrepancies
-- Some of those in the places with one name that follow the given reason and code.
SELECT cis, place, box, reason, alarm, since, status, owner_inn, gtin, product, product_group, expires_at, coalesce(was, '{}'), document, account,
       accepted_at, accepted_by, note, accepted_until, lifecycle_num
FROM sverka.open_discrepancies
WHERE place BETWEEN @first_place AND @last_place AND since <= @opened_by
  AND (@reasons::text[] IS NULL OR reason = ANY (@reasons)) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
  AND (@with_accepted OR accepted_at IS NULL) AND (place, reason, cis) > (@first_place, @after_reason::text, @after_code::text)
ORDER BY place, reason, cis
LIMIT @limit;

-- name: count_discrepancies_by_account
SELECT account, reason, count(*) FROM sverka.open_discrepancies WHERE accepted_at IS NULL GROUP BY account, reason;

-- name: find_oldest_answer
-- Of the codes that are checked daily, and are of the accounts $1 or any.
SELECT min(head.updated_at)
FROM sverka.counters c,
LATERAL (
    SELECT updated_at FROM sverka.current_versions
    WHERE bucket = c.bucket AND account = c.account AND is_current AND record_status = 'PROCESSED' AND NOT forgotten AND cadence = 1
    ORDER BY updated_at
    LIMIT 1
) head
WHERE c.processed > 0 AND ($1::text[] IS NULL OR c.account = ANY ($1));

-- name: has_outage
-- Whether one of the accounts $1, or with null any, has too many old answers to list them.
SELECT coalesce(outages && $1::text[], cardinality(outages) > 0) FROM sverka.reviewer;

-- name: find_accepted
-- This and the next two concern the codes' discrepancies that have the reasons and the accounts. The caller holds lock_reviewer.
SELECT cis FROM sverka.open_discrepancies
WHERE cis = ANY (@codes::text[]) AND accepted_at IS NOT NULL
  AND (@reasons::text[] IS NULL OR reason = ANY (@reasons)) AND (@accounts::text[] IS NULL OR account = ANY (@accounts));

-- name: accept_discrepancies
UPDATE sverka.open_discrepancies
SET accepted_at = @accepted_at, accepted_by = @accepted_by, note = @note,
    accepted_until = CASE WHEN reason <> @lasting_reason THEN @until::timestamptz END
WHERE cis = ANY (@codes::text[]) AND accepted_at IS NULL
  AND (@reasons::text[] IS NULL OR reason = ANY (@reasons)) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
RETURNING cis;

-- name: reopen_discrepancies
UPDATE sverka.open_discrepancies SET accepted_at = NULL, accepted_by = '', note = '', accepted_until = NULL
WHERE cis = ANY (@codes::text[]) AND accepted_at IS NOT NULL
  AND (@reasons::text[] IS NULL OR reason = ANY (@reasons)) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
RETURNING cis;

-- name: count_open_by_day
-- By reason, and by the numbers of the days on which they were opened and accepted. The days begin at the
-- times @days, and count from 1. The number is 0 for an earlier time, and null for none. With no reasons, it counts the alarms.
SELECT reason, width_bucket(since, @days::timestamptz[]), width_bucket(accepted_at, @days::timestamptz[]), count(*)
FROM sverka.open_discrepancies
WHERE place BETWEEN @first_place AND @last_place AND since <= @opened_by
  AND coalesce(reason = ANY (@reasons::text[]), alarm) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
GROUP BY 1, 2, 3;

-- name: count_closed_by_day
-- Likewise for those that were closed on one of the days. They end when they are accepted or closed.
SELECT reason, width_bucket(since, @days::timestamptz[]), width_bucket(least(accepted_at, closed_at), @days::timestamptz[]), count(*)
FROM sverka.closed_discrepancies
WHERE closed_at >= (@days::timestamptz[])[1] AND place BETWEEN @first_place AND @last_place AND since <= @opened_by
  AND coalesce(reason = ANY (@reasons::text[]), alarm) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
GROUP BY 1, 2, 3;
