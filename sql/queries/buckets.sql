-- name: lock_bucket
-- This is an UPDATE, because on Citus only a write keeps the shard from being moved meanwhile.
UPDATE sverka.buckets SET last_seq = last_seq WHERE bucket = $1 RETURNING last_code_id, last_seq, every;

-- name: update_counters
UPDATE sverka.buckets
SET last_code_id = $2,
    waiting = waiting + $3, processed = processed + $4, errors = errors + $5, forgotten = forgotten + $6,
    tries = tries + $7,
    recheck_checked = recheck_checked + $8, recheck_changed = recheck_changed + $9, recheck_failed = recheck_failed + $10,
    last_seq = $11
WHERE bucket = $1;

-- name: sum_buckets
SELECT sum(waiting)::bigint, sum(processed)::bigint, sum(errors)::bigint, sum(forgotten)::bigint, sum(tries)::bigint,
       sum(recheck_checked)::bigint, sum(recheck_changed)::bigint, sum(recheck_failed)::bigint
FROM sverka.buckets;

-- name: set_cadences
-- $2 is the setting recheck.every as JSON, and $3 the distinct cadences in it.
UPDATE sverka.buckets SET every = $2::text::jsonb, cadences = $3 WHERE bucket = $1;
