-- Counts of due codes, and the cadences that decide when a code is due.

-- name: count_waiting
-- Counts what claim_waiting would take.
SELECT count(*) FROM sverka.current_versions
WHERE bucket = @bucket AND record_status = 'NEW' AND NOT forgotten AND priority = @priority AND scheduled_at <= @due_by
  AND account = @account AND NOT {{leased @bucket}};

-- name: count_processed
-- Counts the answered codes of one cadence that are due again, also those in a batch.
SELECT count(*) FROM sverka.current_versions
WHERE bucket = @bucket AND is_current AND record_status = 'PROCESSED' AND NOT forgotten
  AND cadence = @cadence AND updated_at < @answered_before AND account = @account;

-- name: count_due_by_status
-- Counts the codes that are due. An answer with one of the statuses must be older than the matching
-- time in due_before, and any other answer older than since.
SELECT count(*)
FROM sverka.current_versions v,
LATERAL (
    SELECT status FROM sverka.states WHERE bucket = @bucket AND code_id = v.code_id AND lifecycle_num = v.lifecycle_num LIMIT 1
) s
WHERE v.bucket = @bucket AND v.account = @account AND v.is_current AND v.record_status = 'PROCESSED' AND NOT v.forgotten
  AND v.updated_at < @since
  AND v.updated_at < coalesce((@due_before::timestamptz[])[array_position(@statuses::text[], s.status)], @since);

-- name: any_claimed_or_retrying
-- Whether a code of the lane that was due by that time is in a batch, or has failed since and waits for its retry.
SELECT EXISTS (
    SELECT 1 FROM sverka.batches
    WHERE account = @account AND CASE WHEN @lane::text = 'recheck' THEN recheck ELSE scheduled_at <= @due_by END
) OR EXISTS (
    SELECT 1 FROM sverka.current_versions
    WHERE account = @account AND cause IS NOT NULL AND NOT forgotten AND record_status <> 'ERROR'
      AND (priority = @retry_priority) = (@lane = 'recheck') AND due_at <= @due_by AND failed_at >= @due_by
);

-- name: sample_answered
-- The most recently answered code of the account $2 in each of 16 buckets. The random number $1 picks the buckets.
SELECT latest.cis
FROM sverka.counters c,
LATERAL (SELECT cadences FROM sverka.buckets WHERE bucket = c.bucket LIMIT 1) b,
LATERAL (
    SELECT cis FROM sverka.current_versions
    WHERE bucket = c.bucket AND account = $2 AND is_current AND record_status = 'PROCESSED' AND NOT forgotten AND cadence = ANY (b.cadences)
      AND NOT {{leased c.bucket}}
    ORDER BY cadence DESC, updated_at DESC
    LIMIT 1
) latest
WHERE c.account = $2 AND c.processed > 0
ORDER BY (c.bucket + $1) % 256
LIMIT 16;

-- name: find_outdated_cadences
-- The buckets whose copy of the setting recheck.every is not $1.
SELECT bucket FROM sverka.buckets WHERE every <> $1::text::jsonb;

-- name: apply_cadences
-- Gives each code of bucket $1 the cadence that the setting $2 has for its status.
UPDATE sverka.current_versions v
SET cadence = (
    SELECT coalesce(($2::text::jsonb ->> status)::smallint, 1) FROM sverka.states
    WHERE (bucket, code_id, lifecycle_num) = ($1, v.code_id, v.lifecycle_num)
)
WHERE bucket = $1 AND is_current AND cadence <> (
    SELECT coalesce(($2::text::jsonb ->> status)::smallint, 1) FROM sverka.states
    WHERE (bucket, code_id, lifecycle_num) = ($1, v.code_id, v.lifecycle_num)
);
