-- Reading discrepancies. The parameters of a filter come first: $1 and $2 are the first and the last place,
-- $3 the reasons and $4 the accounts, or null for all, and $5 the latest time at which they opened.

-- name: count_discrepancies
-- By place and reason: how many are open, how many accepted, and since when the oldest open one is.
SELECT place, reason, count(*) FILTER (WHERE accepted_at IS NULL), count(accepted_at), min(since) FILTER (WHERE accepted_at IS NULL)
FROM sverka.open_discrepancies
WHERE place BETWEEN $1 AND $2 AND ($3::text[] IS NULL OR reason = ANY ($3)) AND ($4::text[] IS NULL OR account = ANY ($4)) AND since <= $5
GROUP BY place, reason;

-- name: count_discrepancies_by_product
-- $6 includes the accepted ones, here and below.
SELECT gtin, max(product), reason, count(*)
FROM sverka.open_discrepancies
WHERE place BETWEEN $1 AND $2 AND ($3::text[] IS NULL OR reason = ANY ($3)) AND ($4::text[] IS NULL OR account = ANY ($4)) AND since <= $5
  AND ($6 OR accepted_at IS NULL)
GROUP BY gtin, reason;

-- name: list_discrepancies
-- At most $10 of those that follow the place $7, the reason $8 and the code $9.
SELECT cis, place, box, reason, since, status, owner_inn, gtin, product, account, accepted_at, accepted_by, note, lifecycle_num
FROM sverka.open_discrepancies
WHERE place BETWEEN $1 AND $2 AND ($3::text[] IS NULL OR reason = ANY ($3)) AND ($4::text[] IS NULL OR account = ANY ($4)) AND since <= $5
  AND ($6 OR accepted_at IS NULL) AND (place, reason, cis) > ($7::text, $8::text, $9::text)
ORDER BY place, reason, cis
LIMIT $10;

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

-- name: accept_discrepancies
-- This takes no filter. It accepts those of the codes $1 that have the reasons $2 and the accounts $3, or any.
-- $4 to $6 are when, who and why. The caller holds lock_reviewer.
UPDATE sverka.open_discrepancies SET accepted_at = $4, accepted_by = $5, note = $6
WHERE cis = ANY ($1::text[]) AND ($2::text[] IS NULL OR reason = ANY ($2)) AND ($3::text[] IS NULL OR account = ANY ($3))
RETURNING cis;
