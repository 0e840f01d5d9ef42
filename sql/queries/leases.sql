-- Leases. Where the parameters have numbers, $1 is the bucket.

-- name: take_lease
INSERT INTO sverka.batches AS b (bucket, id, expires_at, code_ids, scheduled_at, recheck, account)
VALUES (@bucket, @batch_id, now() + @lease::interval, @code_ids, @scheduled_at, @recheck, @account)
ON CONFLICT (bucket, id) DO UPDATE
SET code_ids = b.code_ids || excluded.code_ids, scheduled_at = least(b.scheduled_at, excluded.scheduled_at),
    recheck = b.recheck OR excluded.recheck;

-- name: read_lease
-- The codes of the batch $2.
SELECT code_ids FROM sverka.batches WHERE bucket = $1 AND id = $2;

-- name: read_leases
SELECT code_ids FROM sverka.batches WHERE bucket = $1;

-- name: renew_lease
-- The lease of the batch $2 now lasts for the time $3.
UPDATE sverka.batches SET renewed_at = now(), expires_at = now() + $3::interval WHERE bucket = $1 AND id = $2;

-- name: leave_leases
-- Takes the codes $2 out. The operators on arrays would compare each pair of ids.
UPDATE sverka.batches SET code_ids = ARRAY(SELECT unnest(code_ids) EXCEPT SELECT unnest($2::integer[]))
WHERE bucket = $1 AND EXISTS (SELECT unnest(code_ids) INTERSECT SELECT unnest($2::integer[]));

-- name: end_lease
DELETE FROM sverka.batches WHERE bucket = $1 AND id = $2;

-- name: expired_leases
-- A lease also ends if it was renewed in the future, since the clock was set back after that.
SELECT bucket, id FROM sverka.batches WHERE expires_at < now() OR renewed_at > now() + interval '5 seconds' ORDER BY bucket, id;
