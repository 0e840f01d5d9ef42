-- What an import does to current versions. The caller holds the lock of the bucket, @bucket or $1.
-- A stored code is found by its id, @code_id or $2.

-- name: insert_imported
-- A code with no state has the hash 0.
INSERT INTO sverka.current_versions (
    bucket, code_id, cis, account, lifecycle_num, state_hash, tracked_fields, cadence, updated_at,
    record_status, priority, scheduled_at, forgotten, forgotten_at)
SELECT @bucket::smallint, code_id, cis, account, greatest(lifecycle_num, 1), nullif(hash, 0), @tracked_fields::smallint, cadence,
       CASE WHEN hash <> 0 THEN updated_at END,
       (CASE WHEN queued THEN 'NEW' ELSE 'PROCESSED' END)::sverka.record_status,
       CASE WHEN queued THEN 0 END, CASE WHEN queued THEN @now::timestamptz END,
       forgotten, CASE WHEN forgotten THEN @now::timestamptz END
FROM unnest(
    @code_ids::integer[], @codes::text[], @accounts::text[], @lifecycle_nums::integer[], @hashes::bigint[],
    @updated_at::timestamptz[], @cadences::smallint[], @queued::boolean[], @forgotten::boolean[]
) AS given (code_id, cis, account, lifecycle_num, hash, updated_at, cadence, queued, forgotten);

-- name: extend_imported
UPDATE sverka.current_versions SET updated_at = $3 WHERE bucket = $1 AND code_id = $2 AND is_current;

-- name: advance_imported
UPDATE sverka.current_versions
SET lifecycle_num = @lifecycle_num, state_hash = @hash, tracked_fields = @tracked_fields,
    updated_at = @updated_at, cadence = @cadence
WHERE bucket = @bucket AND code_id = @code_id AND is_current;

-- name: enqueue_processed
UPDATE sverka.current_versions SET record_status = 'NEW', priority = 0, scheduled_at = $3
WHERE bucket = $1 AND code_id = $2 AND is_current;

-- name: forget_imported
UPDATE sverka.current_versions
SET forgotten = true, forgotten_at = now()
WHERE bucket = $1 AND code_id = $2 AND is_current;
