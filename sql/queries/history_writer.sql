-- All writes of new history. $1 is the bucket, where there is one, and the caller holds its lock.

-- name: read_unmarked_bases
-- Those of the base answers $1 that exist, and that no purge is about to delete.
SELECT id, keys, vals FROM sverka.base_answers WHERE id = ANY ($1::integer[]) AND purge_id IS NULL;

-- name: insert_base
-- If the base $1 exists, it stays as it is, and a purge that has marked it must leave it.
INSERT INTO sverka.base_answers (id, keys, vals) VALUES ($1, $2, $3)
ON CONFLICT (id) DO UPDATE SET purge_id = NULL
RETURNING id, keys, vals;

-- name: insert_states
INSERT INTO sverka.states (bucket, code_id, lifecycle_num, first_seen_at, status, whole, base_id, diff)
SELECT $1::smallint, unnest($2::integer[]), unnest($3::integer[]), unnest($4::timestamptz[]), unnest($5::text[]),
       unnest($6::text[])::jsonb, unnest($7::integer[]), unnest($8::text[]);

-- name: insert_past_versions
-- Only the claim needs the copy of the code in `cis`, so a past version has none.
INSERT INTO sverka.past_versions (bucket, code_id, lifecycle_num, state_hash, updated_at, cis, record_status, is_current)
SELECT $1::smallint, unnest($2::integer[]), unnest($3::integer[]), unnest($4::bigint[]), unnest($5::timestamptz[]), '', 'PROCESSED', false;

-- name: complete_state
-- The answer in $4 to $6 replaces the stored one that it confirms.
UPDATE sverka.states SET whole = $4::text::jsonb, base_id = $5, diff = $6 WHERE bucket = $1 AND code_id = $2 AND lifecycle_num = $3;
