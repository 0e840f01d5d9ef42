-- Forgetting codes by their age, and purging history. $1 is the bucket, where there is one.
-- The caller of a statement that changes a bucket's rows holds its lock. A code that is in a place is passed over.

-- name: find_unchanged_codes
-- The codes whose state has one of the statuses, and was first seen before the matching time in seen_before.
-- An imported state is passed over, because the registry has yet to confirm it. So is a code that is under way.
SELECT v.cis, v.lifecycle_num
FROM sverka.current_versions v,
LATERAL (SELECT status, first_seen_at FROM sverka.states WHERE bucket = @bucket AND code_id = v.code_id AND lifecycle_num = v.lifecycle_num LIMIT 1) s
WHERE v.bucket = @bucket AND v.is_current AND v.record_status = 'PROCESSED' AND NOT v.forgotten AND v.state_hash <> @imported_hash
  AND s.first_seen_at < (@seen_before::timestamptz[])[array_position(@statuses::text[], s.status)]
  AND NOT EXISTS (SELECT 1 FROM sverka.listed WHERE cis = v.cis AND bucket = @bucket OFFSET 0)
  AND NOT EXISTS (SELECT 1 FROM sverka.contents WHERE cis = v.cis AND bucket = @bucket OFFSET 0)
  AND NOT EXISTS (SELECT 1 FROM sverka.shipments WHERE cis = v.cis AND bucket = @bucket OFFSET 0);

-- name: find_ended_versions
-- For each code, the first and the last of its versions that were replaced before $2.
SELECT p.code_id, min(p.lifecycle_num), max(p.lifecycle_num)
FROM sverka.past_versions p,
LATERAL (SELECT first_seen_at FROM sverka.states WHERE bucket = $1 AND code_id = p.code_id AND lifecycle_num = p.lifecycle_num + 1 LIMIT 1) following,
LATERAL (SELECT cis FROM sverka.current_versions WHERE bucket = $1 AND code_id = p.code_id AND is_current LIMIT 1) v
WHERE p.bucket = $1 AND following.first_seen_at < $2
  AND NOT EXISTS (SELECT 1 FROM sverka.listed WHERE cis = v.cis AND bucket = $1 OFFSET 0)
  AND NOT EXISTS (SELECT 1 FROM sverka.contents WHERE cis = v.cis AND bucket = $1 OFFSET 0)
GROUP BY p.code_id;

-- name: find_event_versions
-- For each code, the first version that its events show. It leaves out the events up to number $2 that are older than $3.
SELECT code_id, min(lifecycle_num - (kind = 'changed')::integer) FROM sverka.events
WHERE bucket = $1 AND (seq > $2 OR at >= $3)
GROUP BY code_id;

-- name: find_long_forgotten
-- The codes that were forgotten before $2, and not checked since. None is under way, or has a discrepancy that was not accepted by then.
SELECT code_id FROM sverka.current_versions v
WHERE bucket = $1 AND is_current AND forgotten AND forgotten_at < $2 AND coalesce(updated_at < $2, true)
  AND NOT EXISTS (SELECT 1 FROM sverka.listed WHERE cis = v.cis AND bucket = $1 OFFSET 0)
  AND NOT EXISTS (SELECT 1 FROM sverka.contents WHERE cis = v.cis AND bucket = $1 OFFSET 0)
  AND NOT EXISTS (SELECT 1 FROM sverka.shipments WHERE cis = v.cis AND bucket = $1 OFFSET 0)
  AND NOT EXISTS (SELECT 1 FROM sverka.open_discrepancies WHERE cis = v.cis AND bucket = $1 AND coalesce(accepted_at >= $2, true) OFFSET 0);

-- name: lock_long_forgotten
-- Those of the codes $3 that find_long_forgotten would still find.
SELECT v.code_id, v.ctid, v.cis, v.account
FROM unnest($3::integer[]) AS given (code_id),
LATERAL (SELECT ctid, * FROM sverka.current_versions WHERE bucket = $1 AND code_id = given.code_id AND is_current LIMIT 1 FOR UPDATE) v
WHERE v.forgotten AND v.forgotten_at < $2 AND coalesce(v.updated_at < $2, true);

-- name: delete_current_versions
DELETE FROM sverka.current_versions WHERE bucket = $1 AND ctid = ANY ($2::tid[]);

-- name: delete_codes
DELETE FROM sverka.codes WHERE bucket = $1 AND cis = ANY ($2::text[]);

-- name: delete_past_versions
-- Deletes the versions of the code id $2 up to the number $3. So does delete_states.
DELETE FROM sverka.past_versions WHERE bucket = $1 AND code_id = $2 AND lifecycle_num <= $3;

-- name: delete_states
DELETE FROM sverka.states WHERE bucket = $1 AND code_id = $2 AND lifecycle_num <= $3;

-- name: list_bases
SELECT id FROM sverka.base_answers;

-- name: list_used_bases
SELECT DISTINCT base_id FROM sverka.states WHERE base_id IS NOT NULL;

-- name: mark_base
-- The purge $2 means to delete the base $1.
UPDATE sverka.base_answers SET purge_id = $2 WHERE id = $1;

-- name: delete_base
DELETE FROM sverka.base_answers WHERE id = $1 AND purge_id = $2;
