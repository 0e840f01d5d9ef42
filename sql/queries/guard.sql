-- name: sample_codes
-- From each bucket, the first code of the account $3 from an id that the seed $1 picks, if it has an answer and is
-- re-checked daily. The search ends after 1000 codes of other accounts. $2 is the hash of an imported state.
SELECT v.cis, v.state_hash, v.tracked_fields
FROM (SELECT bucket, (1 + abs(hashint8extended(bucket, $1) % greatest(last_code_id, 1)))::integer AS picked FROM sverka.buckets) b,
LATERAL (
    SELECT * FROM sverka.current_versions
    WHERE bucket = b.bucket AND is_current AND code_id BETWEEN b.picked AND b.picked + 1000 AND account = $3
    ORDER BY code_id
    LIMIT 1
) v
WHERE v.record_status = 'PROCESSED' AND NOT v.forgotten AND v.cadence = 1 AND v.state_hash <> $2;
