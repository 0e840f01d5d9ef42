-- What was stored while the database's clock was ahead would hold work up until that time comes again.

-- name: read_cadences_in_use
SELECT DISTINCT unnest(cadences || 0::smallint) FROM sverka.buckets;

-- name: find_future_buckets
-- The buckets in which the account $1 has an answer of the cadence $3, or a failure, that is more than $2 ahead, or whose last code was added then.
SELECT c.bucket
FROM sverka.counters c
CROSS JOIN LATERAL (SELECT last_code_id FROM sverka.buckets WHERE bucket = c.bucket LIMIT 1) b
LEFT JOIN LATERAL (
    SELECT updated_at FROM sverka.current_versions
    WHERE c.processed > 0 AND bucket = c.bucket AND account = $1 AND is_current AND record_status = 'PROCESSED' AND NOT forgotten
      AND cadence = $3 AND updated_at > now() + $2::interval
    ORDER BY updated_at
    LIMIT 1
) answer ON true
LEFT JOIN LATERAL (
    SELECT failed_at FROM sverka.current_versions
    WHERE c.waiting > 0 AND account = $1 AND bucket = c.bucket AND cause IS NOT NULL AND NOT forgotten
      AND record_status <> 'ERROR' AND failed_at > now() + $2::interval
    LIMIT 1
) failure ON true
LEFT JOIN LATERAL (
    SELECT (SELECT added_at FROM sverka.codes WHERE bucket = v.bucket AND cis = v.cis) FROM sverka.current_versions v
    WHERE c.waiting > 0 AND bucket = c.bucket AND code_id = b.last_code_id AND is_current
    LIMIT 1
) last ON true
WHERE c.account = $1 AND greatest(answer.updated_at, failure.failed_at, last.added_at) > now() + $2::interval;

-- name: requeue_future_answers
-- The codes wait like the retries of the lane recheck.
UPDATE sverka.current_versions SET record_status = 'NEW', priority = -1, scheduled_at = @now
WHERE bucket = @bucket AND account = @account AND is_current AND record_status = 'PROCESSED' AND NOT forgotten
  AND updated_at > @future
RETURNING code_id;

-- name: advance_future_waits
-- A code that was added for a later time than that of its adding keeps it.
UPDATE sverka.current_versions v
SET scheduled_at = @now,
    failed_at = CASE WHEN failed_at > @now THEN @now::timestamptz ELSE failed_at END,
    due_at = CASE WHEN due_at > @now THEN @now::timestamptz ELSE due_at END
WHERE bucket = @bucket AND account = @account AND record_status = 'NEW' AND NOT forgotten AND scheduled_at > @future
  AND (failed_at > @future OR scheduled_at <= (SELECT added_at FROM sverka.codes WHERE bucket = @bucket AND cis = v.cis));

-- name: delete_future_nodes
-- $1 is how far a time may lie ahead, here and below. A node that is alive comes back with its next heartbeat.
WITH picked AS MATERIALIZED (SELECT id FROM sverka.nodes WHERE beat_at > now() + $1::interval FOR UPDATE SKIP LOCKED)
DELETE FROM sverka.nodes WHERE id = ANY (ARRAY(SELECT id FROM picked));

-- name: end_future_runs
-- Such a run of the account $2 no longer stands for its time of the schedule.
UPDATE sverka.runs SET scheduled_for = NULL, ended_at = coalesce(ended_at, started_at)
WHERE account = $2 AND started_at > now() + $1::interval AND (scheduled_for IS NOT NULL OR ended_at IS NULL);

-- name: advance_future_pauses
-- A pause of the account $2 keeps its length.
UPDATE sverka.pauses SET since = now(), until = now() + (until - since) WHERE account = $2 AND since > now() + $1::interval;

-- name: advance_future_probe
-- The breaker of the account $2 has opened in the future, or waits for longer than the longest wait, $3.
UPDATE sverka.accounts SET down_since = least(down_since, now()), probe_at = now(), slow_until = NULL
WHERE name = $2 AND down_since IS NOT NULL AND greatest(down_since, probe_at - $3::interval) > now() + $1::interval;
