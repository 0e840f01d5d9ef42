-- All writes to states and past_versions. $1 is the bucket, and the caller holds its lock.

-- name: insert_states
INSERT INTO sverka.states (bucket, code_id, lifecycle_num, first_seen_at, status, info)
SELECT $1::smallint, code_id, lifecycle_num, first_seen_at, status, nullif(info, '')::jsonb
FROM unnest($2::integer[], $3::integer[], $4::timestamptz[], $5::text[], $6::text[]) AS given (code_id, lifecycle_num, first_seen_at, status, info);

-- name: insert_past_versions
INSERT INTO sverka.past_versions (bucket, code_id, lifecycle_num, cis, state_hash, updated_at, record_status, is_current)
SELECT $1::smallint, code_id, lifecycle_num, cis, hash, updated_at, 'PROCESSED', false
FROM unnest($2::integer[], $3::integer[], $4::text[], $5::bigint[], $6::timestamptz[]) AS given (code_id, lifecycle_num, cis, hash, updated_at);

-- name: complete_state
-- The answer $4 replaces the imported state that it agrees with.
UPDATE sverka.states SET info = nullif($4::text, '')::jsonb WHERE bucket = $1 AND code_id = $2 AND lifecycle_num = $3;

-- name: correct_fields
-- The keys $5 of a stored answer get their values from the answer $4. Those that it lacks are removed.
UPDATE sverka.states
SET info = (coalesce(info, '{}') - $5::text[])
        || (SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(nullif($4::text, '')::jsonb) WHERE key = ANY ($5::text[]))
WHERE bucket = $1 AND code_id = $2 AND lifecycle_num = $3;
