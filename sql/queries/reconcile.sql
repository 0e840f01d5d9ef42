-- Reviewing codes. Whoever writes these tables holds lock_reviewer, so a statement may name codes of all buckets.

-- name: has_reviews
-- Whether reviews are wanted, whether changes queue them, and the time.
SELECT CASE WHEN enabled THEN true ELSE EXISTS (SELECT 1 FROM sverka.places) OR EXISTS (SELECT 1 FROM sverka.balances WHERE taken_at IS NOT NULL) END,
       enabled, now()
FROM sverka.reviewer;

-- name: enable_reviewer
UPDATE sverka.reviewer SET enabled = true;

-- name: lock_reviewer
SELECT 1 FROM sverka.reviewer FOR UPDATE;

-- name: read_reviewer
-- Also the accounts that have a balance, and whether there is any stock.
SELECT (SELECT settings ->> 'review' FROM sverka.leader), stocked, scope,
       ARRAY(SELECT DISTINCT account FROM sverka.balances WHERE taken_at IS NOT NULL), EXISTS (SELECT 1 FROM sverka.places)
FROM sverka.reviewer;

-- name: save_reviewer
UPDATE sverka.reviewer SET stocked = coalesce($1::text[], '{}'), scope = $2;

-- name: find_due_codes
-- At most $2 codes whose time for a review came by $1.
SELECT cis FROM sverka.review_times WHERE at <= $1 ORDER BY at LIMIT $2;

-- name: find_discrepant_codes
-- The codes in the places $1 that have the reason $2.
SELECT cis FROM sverka.open_discrepancies WHERE place = ANY ($1::text[]) AND reason = $2;

-- name: read_reviewed_states
-- The current versions of the codes $1. $2 is the hash of an imported state, which is no answer.
SELECT c.cis, v.account, v.forgotten OR v.check_only IS TRUE, v.record_status = 'ERROR', v.lifecycle_num, s.first_seen_at, s.status, s.base_id, s.diff, s.whole_info
FROM sverka.codes c
CROSS JOIN LATERAL (SELECT * FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current LIMIT 1) v
LEFT JOIN LATERAL (
    SELECT first_seen_at, status, base_id, diff, whole_info FROM {{states}}
    WHERE bucket = c.bucket AND code_id = c.id AND lifecycle_num = v.lifecycle_num AND v.state_hash <> $2
    LIMIT 1
) s ON true
WHERE c.cis = ANY ($1::text[]);

-- name: read_earlier_states
-- All states of the codes $1, in no order.
SELECT c.cis, s.lifecycle_num, s.first_seen_at, s.status, s.info
FROM sverka.codes c,
LATERAL (
    SELECT lifecycle_num, first_seen_at, status, info FROM {{states child mark_withdraw withdraw_reason}}
    WHERE bucket = c.bucket AND code_id = c.id
    OFFSET 0
) s
WHERE c.cis = ANY ($1::text[]);

-- name: read_listed_positions
SELECT cis, '', place, since, 0::smallint FROM sverka.listed WHERE cis = ANY ($1::text[]);

-- name: read_boxed_positions
SELECT cis, box, place, since, distance FROM sverka.contents WHERE cis = ANY ($1::text[]);

-- name: read_load_times
SELECT name, loaded_at FROM sverka.places WHERE name = ANY ($1::text[]) AND loaded_at IS NOT NULL;

-- name: read_contents
SELECT cis, box, place, since, distance FROM sverka.contents WHERE box = ANY ($1::text[]);

-- name: delete_contents
DELETE FROM sverka.contents WHERE box = ANY ($1::text[]);

-- name: insert_contents
INSERT INTO sverka.contents (bucket, cis, box, place, since, distance)
SELECT * FROM unnest(@buckets::smallint[], @codes::text[], @boxes::text[], @places::text[], @since::timestamptz[], @distances::smallint[]);

-- name: read_review_times
SELECT cis, at FROM sverka.review_times WHERE cis = ANY ($1::text[]);

-- name: delete_review_times
DELETE FROM sverka.review_times WHERE cis = ANY ($1::text[]);

-- name: insert_review_times
INSERT INTO sverka.review_times (bucket, cis, at) SELECT * FROM unnest($1::smallint[], $2::text[], $3::timestamptz[]);

-- name: read_own_discrepancies
-- Those of the codes $1.
SELECT cis, place, box, reason, since, status, owner_inn, gtin, product, account, accepted_at, accepted_by, note, lifecycle_num
FROM sverka.open_discrepancies WHERE cis = ANY ($1::text[]);

-- name: delete_discrepancies
DELETE FROM sverka.open_discrepancies WHERE cis = ANY ($1::text[]);

-- name: insert_discrepancies
INSERT INTO sverka.open_discrepancies (
    bucket, cis, place, box, reason, since,
    status, owner_inn, gtin, product, account,
    accepted_at, accepted_by, note, lifecycle_num)
SELECT * FROM unnest(
    @buckets::smallint[], @codes::text[], @places::text[], @boxes::text[], @reasons::text[], @since::timestamptz[],
    @statuses::text[], @owner_inns::text[], @gtins::text[], @products::text[], @accounts::text[],
    @accepted_at::timestamptz[], @accepted_by::text[], @notes::text[], @lifecycle_nums::integer[]);
