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
SELECT cis, place, box, reason, since, status, owner_inn, gtin, product, account, accepted_at, accepted_by, note, lifecycle_num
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

-- name: accept_discrepancies
-- Accepts the codes' discrepancies that have the reasons and the accounts. The caller holds lock_reviewer.
UPDATE sverka.open_discrepancies SET accepted_at = @accepted_at, accepted_by = @accepted_by, note = @note
WHERE cis = ANY (@codes::text[])
  AND (@reasons::text[] IS NULL OR reason = ANY (@reasons)) AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
RETURNING cis;
