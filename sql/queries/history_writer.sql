-- All writes of new history. The caller holds the bucket's lock.

-- name: read_unmarked_bases
-- Those of the base answers $1 that exist, and that no purge is about to delete.
SELECT id, keys, vals FROM sverka.base_answers WHERE id = ANY ($1::integer[]) AND purge_id IS NULL;

-- name: insert_base
-- If the base $1 exists, it stays as it is, and a purge that has marked it must leave it.
INSERT INTO sverka.base_answers (id, keys, vals) VALUES ($1, $2, $3)
ON CONFLICT (id) DO UPDATE SET purge_id = NULL
RETURNING id, keys, vals;

-- name: insert_states
INSERT INTO sverka.states (bucket, code_id, lifecycle_num, first_seen_at, status, whole, base_id, diff, expires_at, blocked)
SELECT @bucket::smallint, unnest(@code_ids::integer[]), unnest(@lifecycle_nums::integer[]), unnest(@first_seen_at::timestamptz[]),
       unnest(@statuses::text[]), unnest(@wholes::text[])::jsonb, unnest(@base_ids::integer[]), unnest(@diffs::text[]),
       unnest(@expires_at::timestamptz[]), unnest(@blocked::boolean[]);

-- name: insert_past_versions
-- Only the claim needs the copy of the code in `cis`, so a past version has none.
INSERT INTO sverka.past_versions (bucket, code_id, lifecycle_num, state_hash, updated_at, cis, record_status, is_current)
SELECT @bucket::smallint, unnest(@code_ids::integer[]), unnest(@lifecycle_nums::integer[]), unnest(@hashes::bigint[]),
       unnest(@updated_at::timestamptz[]), '', 'PROCESSED', false;

-- name: complete_state
-- A new answer replaces the stored one that it confirms.
UPDATE sverka.states SET whole = @whole::text::jsonb, base_id = @base_id, diff = @diff, expires_at = @expires_at, blocked = @blocked
WHERE bucket = @bucket AND code_id = @code_id AND lifecycle_num = @lifecycle_num;
