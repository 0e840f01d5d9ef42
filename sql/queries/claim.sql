-- Claims. A claim locks rows until it has its lease, and does not change them.

-- name: find_waiting_heads
-- A head is the first entry of an index range. For each bucket, this finds the highest waiting priority from low to high,
-- and its earliest time. A forgotten code that a check has queued is urgent, and the counter `waiting` leaves it out.
SELECT b.bucket, head.priority, head.scheduled_at
FROM sverka.counters b,
LATERAL (
    SELECT priority, scheduled_at FROM sverka.current_versions
    WHERE bucket = b.bucket AND account = @account AND record_status = 'NEW' AND NOT forgotten
      AND NOT {{leased b.bucket}} AND priority <= @high
      AND priority >= CASE WHEN b.waiting > 0 THEN @low::smallint ELSE @urgent::smallint END
    ORDER BY priority DESC, scheduled_at
    LIMIT 1
) head
WHERE b.account = @account AND (b.waiting > 0 OR b.forgotten > 0 AND @high = @urgent::smallint);

-- name: find_processed_heads
-- Per bucket and cadence, the oldest answer of the account $1 that no batch holds.
SELECT b.bucket, b.cadence, head.updated_at
FROM (
    SELECT c.bucket, unnest(b.cadences) AS cadence
    FROM sverka.counters c, LATERAL (SELECT cadences FROM sverka.buckets WHERE bucket = c.bucket LIMIT 1) b
    WHERE c.account = $1 AND c.processed > 0
) b,
LATERAL (
    SELECT updated_at FROM sverka.current_versions
    WHERE bucket = b.bucket AND account = $1 AND is_current AND record_status = 'PROCESSED' AND NOT forgotten AND cadence = b.cadence
      AND NOT {{leased b.bucket}}
    ORDER BY updated_at
    LIMIT 1
) head;

-- name: claim_waiting
-- Waiting codes of one priority that are due, and in no batch.
SELECT ctid, code_id, lifecycle_num, cis, coalesce(state_hash, 0), coalesce(tracked_fields, 0), coalesce(attempts, 0), scheduled_at
FROM sverka.current_versions
WHERE bucket = @bucket AND record_status = 'NEW' AND NOT forgotten AND priority = @priority AND scheduled_at <= @due_by
  AND account = @account AND NOT {{leased @bucket}}
ORDER BY scheduled_at
LIMIT @limit
FOR UPDATE SKIP LOCKED;

-- name: claim_processed
-- Answered codes of one cadence that are due again, and in no batch.
SELECT ctid, code_id, lifecycle_num, cis, state_hash, tracked_fields
FROM sverka.current_versions
WHERE bucket = @bucket AND is_current AND record_status = 'PROCESSED' AND NOT forgotten
  AND cadence = @cadence AND updated_at < @answered_before AND account = @account AND NOT {{leased @bucket}}
ORDER BY updated_at
LIMIT @limit
FOR UPDATE SKIP LOCKED;

-- name: end_frozen_backends
-- Ends sverka's transactions that hold locks and have sent nothing for the time $1. In the middle
-- of a pipeline, neither statement_timeout nor idle_in_transaction_session_timeout would end them.
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND usename = current_user AND application_name = 'sverka'
  AND backend_xid IS NOT NULL
  AND wait_event IN ('ClientRead', 'ClientWrite')
  AND greatest(query_start, state_change) < now() - $1::interval;
