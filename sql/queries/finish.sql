-- A finish holds the bucket's lock, and writes only the codes that its lease names. It finds their rows by ctid.
-- Where the parameters have numbers, $1 is the bucket.

-- name: read_claimed
-- The rows that are now at the ctids $2. They may be of other codes than at the claim.
SELECT code_id, ctid, check_only IS TRUE, updated_at FROM sverka.current_versions WHERE bucket = $1 AND ctid = ANY ($2::tid[]);

-- name: locate_claimed
-- The same for the codes $2.
SELECT v.code_id, v.ctid, v.check_only IS TRUE, v.updated_at
FROM unnest($2::integer[]) AS given (code_id),
LATERAL (
    SELECT ctid, code_id, check_only, updated_at FROM sverka.current_versions
    WHERE bucket = $1 AND code_id = given.code_id AND is_current
    LIMIT 1
) v;

-- name: touch_versions
-- The usual outcome of a re-check: nothing changed. IS TRUE makes the test of a row a hash look-up.
UPDATE sverka.current_versions SET updated_at = @claimed_at
WHERE bucket = @bucket AND ctid = ANY (@rows::tid[]) AND (code_id IN (SELECT unnest(@code_ids::integer[]))) IS TRUE;

-- name: touch_moved
-- The same for the codes $2, wherever their rows are. $3 is the time of the claim.
UPDATE sverka.current_versions SET updated_at = $3
WHERE bucket = $1 AND is_current AND (code_id IN (SELECT unnest($2::integer[]))) IS TRUE;

-- name: answer_versions
-- Any other answer: a first one, a change, or no change for a code that was waiting or unconfirmed.
UPDATE sverka.current_versions v
SET record_status = 'PROCESSED', updated_at = @claimed_at,
    lifecycle_num = given.lifecycle_num, state_hash = given.hash, tracked_fields = @tracked_fields, cadence = given.cadence,
    forgotten = check_only IS TRUE, check_only = NULL,
    scheduled_at = NULL, priority = NULL, attempts = NULL, hopeless = NULL, due_at = NULL, failed_at = NULL, cause = NULL, detail = NULL
FROM unnest(@rows::tid[], @lifecycle_nums::integer[], @hashes::bigint[], @cadences::smallint[])
    AS given (row_ctid, lifecycle_num, hash, cadence)
WHERE v.bucket = @bucket AND v.ctid = given.row_ctid;

-- name: fail_versions
-- If retry_at is null, the codes go to ERROR. A re-check has no priority, and gets that of a retry.
UPDATE sverka.current_versions
SET record_status = (CASE WHEN @retry_at::timestamptz IS NULL THEN 'ERROR' ELSE 'NEW' END)::sverka.record_status,
    scheduled_at = @retry_at, priority = coalesce(priority, @retry_priority),
    attempts = coalesce(attempts, 0) + 1, due_at = coalesce(due_at, scheduled_at, updated_at),
    failed_at = now(), cause = @cause, detail = @detail, hopeless = @permanent,
    forgotten = check_only IS TRUE AND @retry_at::timestamptz IS NULL,
    check_only = CASE WHEN @retry_at::timestamptz IS NOT NULL THEN check_only END
WHERE bucket = @bucket AND ctid = ANY (@rows::tid[]);

-- name: read_unconfirmed
-- In the bucket $1, the states of the codes $2 at the versions $3.
SELECT given.code_id, s.status, s.info
FROM unnest($2::integer[], $3::integer[]) AS given (code_id, lifecycle_num),
LATERAL (
    SELECT status, info FROM {{states}}
    WHERE bucket = $1 AND code_id = given.code_id AND lifecycle_num = given.lifecycle_num
    LIMIT 1
) s;
