-- Adding, restoring and forgetting codes, and making them urgent. The caller holds the lock of the bucket, @bucket or $1.
--
-- Look-ups by key are LATERAL subqueries with a LIMIT, here and elsewhere. That leaves the
-- planner one plan, an index look-up per key, even when its statistics say the table is empty.

-- name: find_codes
-- The current versions of the codes. updated_at is returned as null where the state is no fresh answer
-- whatever its age: it was imported, or fewer fields were tracked at its last check.
SELECT v.cis, v.ctid, v.code_id, CASE WHEN v.state_hash IS NULL THEN 0 ELSE v.lifecycle_num END, v.queue_status,
       v.forgotten OR v.check_only IS TRUE, v.check_only IS TRUE, v.priority, v.scheduled_at, v.failed_at,
       CASE WHEN v.state_hash <> @imported_hash AND v.tracked_fields >= @tracked_fields THEN v.updated_at END, v.account
FROM {{versions}} v;

-- name: insert_codes
-- The codes get the ids that follow last_id.
INSERT INTO sverka.codes (bucket, id, cis, ref)
SELECT @bucket::smallint, @last_id::integer + n, cis, nullif(@ref::text, '')
FROM unnest(@codes::text[]) WITH ORDINALITY AS given (cis, n);

-- name: insert_first_versions
-- Queues the codes that insert_codes has stored. With check_only, they are forgotten after their answer.
INSERT INTO sverka.current_versions (bucket, code_id, cis, account, record_status, priority, scheduled_at, check_only, forgotten_at)
SELECT @bucket::smallint, @last_id::integer + n, cis, @account::text, 'NEW', @priority::smallint, @scheduled_at::timestamptz,
       nullif(@check_only::boolean, false), CASE WHEN @check_only THEN @scheduled_at::timestamptz END
FROM unnest(@codes::text[]) WITH ORDINALITY AS given (cis, n);

-- name: restore_codes
-- A code that still waits also gets the priority and the time.
UPDATE sverka.current_versions
SET forgotten = false, forgotten_at = NULL,
    priority = CASE WHEN record_status = 'NEW' THEN @priority::smallint END,
    scheduled_at = CASE WHEN record_status = 'NEW' THEN @scheduled_at::timestamptz END
WHERE bucket = @bucket AND ctid = ANY (@rows::tid[]);

-- name: restore_queued_codes
-- A forgotten code that a check has queued stays in the queue, or in its batch.
UPDATE sverka.current_versions SET check_only = NULL, forgotten_at = NULL WHERE bucket = $1 AND ctid = ANY ($2::tid[]);

-- name: raise_priority
-- The rows get at least the given priority, and at the latest the given time. A retry keeps its time.
UPDATE sverka.current_versions
SET priority = greatest(priority, @priority::smallint),
    scheduled_at = CASE WHEN cause IS NULL THEN least(scheduled_at, @scheduled_at::timestamptz) ELSE scheduled_at END
WHERE bucket = @bucket AND ctid = ANY (@rows::tid[]) AND record_status = 'NEW';

-- name: move_code
-- Gives a code to another account. The old account's failures no longer
-- count, so a code that has failed waits again, for the given time and with at least the given priority.
UPDATE sverka.current_versions
SET account = @account,
    record_status = CASE WHEN record_status = 'ERROR' THEN 'NEW' ELSE record_status END,
    priority = CASE WHEN cause IS NULL THEN priority ELSE greatest(priority, @priority::smallint) END,
    scheduled_at = CASE WHEN cause IS NULL THEN scheduled_at ELSE @scheduled_at::timestamptz END,
    attempts = NULL, due_at = NULL, failed_at = NULL, hopeless = NULL, cause = NULL, detail = NULL
WHERE bucket = @bucket AND code_id = @code_id AND is_current;

-- name: enqueue_urgent
-- A forgotten code is queued for this one answer.
UPDATE sverka.current_versions
SET record_status = 'NEW', priority = @urgent_priority, scheduled_at = @now,
    forgotten = false, check_only = CASE WHEN forgotten OR check_only THEN true END
WHERE bucket = @bucket AND ctid = ANY (@rows::tid[]);

-- name: forget_codes
UPDATE sverka.current_versions SET forgotten = true, forgotten_at = now() WHERE bucket = $1 AND ctid = ANY ($2::tid[]);

-- name: find_odd_codes
-- Finds the codes that are not forgotten and could hold a tail: all but the plain items and the short codes.
SELECT c.cis, v.account
FROM sverka.codes c,
LATERAL (SELECT forgotten, account FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current LIMIT 1) v
WHERE length(c.cis) > 21 AND NOT (c.cis LIKE '01______________21%' AND length(c.cis) IN (24, 25, 26, 31, 38)) AND NOT v.forgotten;
