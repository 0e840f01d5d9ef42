-- A finish holds the bucket's lock, and addresses rows by ctid. Each statement also
-- requires the batch's id, so a late or repeated finish writes nothing.

-- name: locate_claimed
SELECT v.code_id, v.ctid
FROM unnest($3::integer[]) AS given (code_id),
LATERAL (
    SELECT ctid, code_id, batch_id FROM sverka.versions
    WHERE bucket = $1 AND code_id = given.code_id AND is_current
    LIMIT 1
) v
WHERE v.batch_id = $2;

-- name: touch_versions
-- The usual outcome of a re-check: nothing changed.
UPDATE sverka.versions SET record_status = 'PROCESSED', batch_id = NULL, updated_at = $4
WHERE bucket = $1 AND batch_id = $2 AND ctid = ANY ($3::tid[]);

-- name: answer_versions
-- A waiting code's first answer, or one that confirms its state.
UPDATE sverka.versions v
SET record_status = 'PROCESSED', batch_id = NULL, updated_at = $4, state_hash = given.hash, cadence = given.cadence,
    priority = NULL, scheduled_at = NULL, attempts = NULL, due_at = NULL, failed_at = NULL, hopeless = NULL, cause = NULL, detail = NULL
FROM unnest($3::tid[], $5::bigint[], $6::smallint[]) AS given (address, hash, cadence)
WHERE v.bucket = $1 AND v.batch_id = $2 AND v.ctid = given.address;

-- name: close_versions
UPDATE sverka.versions
SET record_status = 'PROCESSED', batch_id = NULL, is_current = false,
    priority = NULL, scheduled_at = NULL, attempts = NULL, due_at = NULL, failed_at = NULL, hopeless = NULL, cause = NULL, detail = NULL
WHERE bucket = $1 AND batch_id = $2 AND ctid = ANY ($3::tid[]);

-- name: insert_versions
INSERT INTO sverka.versions (bucket, updated_at, record_status, code_id, lifecycle_num, cis, state_hash, cadence)
SELECT $1::smallint, $2::timestamptz, 'PROCESSED', given.*
FROM unnest($3::integer[], $4::integer[], $5::text[], $6::bigint[], $7::smallint[]) AS given;

-- name: insert_states
INSERT INTO sverka.states (bucket, first_seen_at, code_id, lifecycle_num, status, info)
SELECT $1::smallint, $2::timestamptz, code_id, lifecycle_num, status, nullif(info, '')::jsonb
FROM unnest($3::integer[], $4::integer[], $5::text[], $6::text[]) AS given (code_id, lifecycle_num, status, info);

-- name: fail_versions
-- $4 is the time of the next attempt; with none, the code goes to ERROR.
UPDATE sverka.versions
SET record_status = (CASE WHEN $4::timestamptz IS NULL THEN 'ERROR' ELSE 'NEW' END)::sverka.record_status,
    batch_id = NULL, scheduled_at = $4, priority = coalesce(priority, -1),
    attempts = coalesce(attempts, 0) + 1, due_at = coalesce(due_at, scheduled_at, updated_at),
    failed_at = now(), cause = $5, detail = $6, hopeless = $7
WHERE bucket = $1 AND batch_id = $2 AND ctid = ANY ($3::tid[]);

-- name: release_versions
UPDATE sverka.versions
SET record_status = (CASE WHEN scheduled_at IS NULL THEN 'PROCESSED' ELSE 'NEW' END)::sverka.record_status,
    batch_id = NULL
WHERE bucket = $1 AND batch_id = $2 AND ctid = ANY ($3::tid[]);
