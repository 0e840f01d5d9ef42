-- Purging the journal. $1 is the time from which it stays whole, unless a statement says otherwise.

-- name: find_old_stays
-- The codes of at most $3 stays that have ended, in order, after the code $2.
SELECT cis FROM sverka.stays WHERE cis > $2 AND until < $1 ORDER BY cis LIMIT $3;

-- name: delete_stays
-- Those of the codes $1 that ended before the matching time in $2.
DELETE FROM sverka.stays WHERE cis = ANY ($1::text[]) AND until < ($2::timestamptz[])[array_position($1::text[], cis)];

-- name: delete_stays_of_codes
-- All those of the codes $1.
DELETE FROM sverka.stays WHERE cis = ANY ($1::text[]);

-- name: count_closed_discrepancies
SELECT count(*) FROM sverka.closed_discrepancies WHERE closed_at < $1;

-- name: find_closing_time
-- The time by which the first $2 of those were closed.
SELECT max(closed_at) FROM (SELECT closed_at FROM sverka.closed_discrepancies WHERE closed_at < $1 ORDER BY closed_at LIMIT $2) oldest;

-- name: delete_closed_discrepancies
-- Those that were closed by $1.
DELETE FROM sverka.closed_discrepancies WHERE closed_at <= $1;

-- name: delete_closed_of_codes
-- All those of the codes $1.
DELETE FROM sverka.closed_discrepancies WHERE cis = ANY ($1::text[]);

-- name: find_lasting_sources
-- The times of changes and the documents that the journal from $1 on refers to. Either may be null.
SELECT since, document FROM sverka.listed GROUP BY 1, 2
UNION ALL SELECT since, document FROM sverka.contents GROUP BY 1, 2
UNION ALL SELECT since, document FROM sverka.shipments GROUP BY 1, 2
UNION ALL SELECT since, came_by FROM sverka.stays WHERE until >= $1 GROUP BY 1, 2
UNION ALL SELECT NULL::timestamptz, left_by FROM sverka.stays WHERE until >= $1 GROUP BY 2
UNION ALL SELECT NULL::timestamptz, document COLLATE "C" FROM sverka.open_discrepancies GROUP BY 2
UNION ALL SELECT NULL::timestamptz, document COLLATE "C" FROM sverka.closed_discrepancies WHERE closed_at >= $1 GROUP BY 2;

-- name: delete_stock_changes
-- It keeps those at the times $2.
DELETE FROM sverka.stock_changes WHERE at < $1 AND at NOT IN (SELECT unnest($2::timestamptz[]));

-- name: count_old_documents
-- This and the next leave out those with the ids $2.
SELECT count(*) FROM sverka.checked_documents
WHERE checked_at < $1 AND coalesce(moved_at < $1, true) AND id NOT IN (SELECT unnest($2::text[]));

-- name: delete_old_documents
DELETE FROM sverka.checked_documents
WHERE checked_at < $1 AND coalesce(moved_at < $1, true) AND id NOT IN (SELECT unnest($2::text[]));
