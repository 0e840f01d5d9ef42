-- name: read_code
-- The code $2 of bucket $1.
SELECT id, added_at, coalesce(ref, '') FROM sverka.codes WHERE bucket = $1 AND cis = $2;

-- name: read_versions
-- The answered versions of the code id $2 in bucket $1, in no order.
SELECT v.lifecycle_num, v.is_current, s.first_seen_at, v.updated_at
FROM (
    SELECT lifecycle_num, is_current, updated_at FROM sverka.current_versions WHERE bucket = $1 AND code_id = $2 AND is_current
    UNION ALL
    SELECT lifecycle_num, is_current, updated_at FROM sverka.past_versions WHERE bucket = $1 AND code_id = $2
) v,
LATERAL (SELECT * FROM sverka.states WHERE bucket = $1 AND code_id = $2 AND lifecycle_num = v.lifecycle_num LIMIT 1) s;

-- name: read_state
-- The whole answer of one version.
SELECT status, coalesce(whole, (SELECT sverka.unpack(@cis, keys, vals, diff) FROM sverka.base_answers WHERE id = base_id))::text
FROM sverka.states
WHERE bucket = @bucket AND code_id = @code_id AND lifecycle_num = @lifecycle_num;

-- name: find_changed_buckets
-- The buckets with a change that was first seen from $1 until $2.
SELECT b.bucket
FROM sverka.buckets b,
LATERAL (
    SELECT first_seen_at FROM sverka.states
    WHERE bucket = b.bucket AND lifecycle_num > 1 AND first_seen_at >= $1 AND first_seen_at < $2
    ORDER BY first_seen_at
    LIMIT 1
) first_change;

-- name: read_changes
-- The bucket's changes that were first seen in a period. If accounts is null, it takes all.
SELECT v.cis, s.lifecycle_num, s.first_seen_at, old.status, old.info, s.status, s.info
FROM (SELECT * FROM {{states}}) s,
LATERAL (SELECT cis, account FROM sverka.current_versions WHERE bucket = @bucket AND code_id = s.code_id AND is_current LIMIT 1) v,
LATERAL (
    SELECT status, info FROM {{states}}
    WHERE bucket = @bucket AND code_id = s.code_id AND lifecycle_num = s.lifecycle_num - 1
    LIMIT 1
) old
WHERE s.bucket = @bucket AND s.lifecycle_num > 1 AND s.first_seen_at >= @since AND s.first_seen_at < @until
  AND (@accounts::text[] IS NULL OR v.account = ANY (@accounts))
ORDER BY s.first_seen_at;

-- name: read_bases
SELECT id, keys, vals FROM sverka.base_answers WHERE id = ANY ($1::integer[]);
