-- What an import does to current versions. $1 is the bucket, and the caller holds its lock.
-- A claim may move a row at any moment, so a stored code is found by its id, $2.

-- name: insert_imported
-- $2 is the time of the import. A code with no state has the hash 0 in $6.
INSERT INTO sverka.current_versions (bucket, code_id, cis, lifecycle_num, state_hash, full_hash_num, cadence, updated_at, record_status, priority, scheduled_at, forgotten, forgotten_at, account)
SELECT $1::smallint, code_id, cis, greatest(lifecycle_num, 1), nullif(hash, 0), nullif(lifecycle_num, 0), cadence,
       CASE WHEN hash <> 0 THEN updated_at END,
       (CASE WHEN queued THEN 'NEW' ELSE 'PROCESSED' END)::sverka.record_status,
       CASE WHEN queued THEN 0 END, CASE WHEN queued THEN $2::timestamptz END, forgotten, CASE WHEN forgotten THEN $2::timestamptz END, account
FROM unnest($3::integer[], $4::text[], $5::integer[], $6::bigint[], $7::timestamptz[], $8::smallint[], $9::boolean[], $10::boolean[], $11::text[])
    AS given (code_id, cis, lifecycle_num, hash, updated_at, cadence, queued, forgotten, account);

-- name: extend_imported
UPDATE sverka.current_versions SET updated_at = $3 WHERE bucket = $1 AND code_id = $2 AND is_current;

-- name: advance_imported
-- The code leaves its batch, if it is in one. That batch would compare its answer with the old version.
UPDATE sverka.current_versions
SET lifecycle_num = $3, state_hash = $4, full_hash_num = $3, updated_at = $5, cadence = $6, batch_id = NULL,
    record_status = CASE WHEN record_status = 'PROCESSING' THEN 'NEW' ELSE record_status END
WHERE bucket = $1 AND code_id = $2 AND is_current;

-- name: enqueue_imported
UPDATE sverka.current_versions SET record_status = 'NEW', priority = 0, scheduled_at = $3, batch_id = NULL
WHERE bucket = $1 AND code_id = $2 AND is_current;

-- name: forget_imported
UPDATE sverka.current_versions
SET forgotten = true, forgotten_at = now(), batch_id = NULL, record_status = CASE WHEN record_status = 'PROCESSING' THEN 'NEW' ELSE record_status END
WHERE bucket = $1 AND code_id = $2 AND is_current;
