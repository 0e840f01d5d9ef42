-- name: lock_bucket
-- This is an UPDATE, because on Citus only a write keeps the shard from being moved meanwhile.
UPDATE sverka.buckets SET last_seq = last_seq WHERE bucket = $1 RETURNING last_code_id, last_seq, every, reviewed;

-- name: set_last_numbers
UPDATE sverka.buckets SET last_code_id = $2, last_seq = $3 WHERE bucket = $1;

-- name: update_counters
-- Adds the given numbers to the account's counters.
INSERT INTO sverka.counters AS c (bucket, account, waiting, processed, errors, forgotten, tries, recheck_checked, recheck_changed, recheck_failed)
VALUES (@bucket, @account, @waiting, @processed, @errors, @forgotten,
        @tries, @recheck_checked, @recheck_changed, @recheck_failed)
ON CONFLICT (account, bucket) DO UPDATE
SET waiting = c.waiting + excluded.waiting, processed = c.processed + excluded.processed,
    errors = c.errors + excluded.errors, forgotten = c.forgotten + excluded.forgotten, tries = c.tries + excluded.tries,
    recheck_checked = c.recheck_checked + excluded.recheck_checked, recheck_changed = c.recheck_changed + excluded.recheck_changed,
    recheck_failed = c.recheck_failed + excluded.recheck_failed;

-- name: sum_counters
-- The sums over the accounts from $1 to $2. A range has one plan, whether it holds one account or all.
SELECT coalesce(sum(waiting), 0)::bigint, coalesce(sum(processed), 0)::bigint, coalesce(sum(errors), 0)::bigint,
       coalesce(sum(forgotten), 0)::bigint, coalesce(sum(tries), 0)::bigint, coalesce(sum(recheck_checked), 0)::bigint,
       coalesce(sum(recheck_changed), 0)::bigint, coalesce(sum(recheck_failed), 0)::bigint
FROM sverka.counters
WHERE account BETWEEN $1 AND $2;

-- name: set_cadences
-- $2 is the setting recheck.every as JSON, and $3 the distinct cadences in it.
UPDATE sverka.buckets SET every = $2::text::jsonb, cadences = $3 WHERE bucket = $1;

-- name: start_reviews
UPDATE sverka.buckets SET reviewed = true WHERE bucket = $1;
