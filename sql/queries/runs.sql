-- name: lock_runs
SELECT FROM sverka.registry FOR UPDATE;

-- name: overtake_run
-- Ends a run of the account $2 that is of a day before $1. Today's run takes whatever codes it has left.
UPDATE sverka.runs SET ended_at = now() WHERE account = $2 AND ended_at IS NULL AND day < $1;

-- name: start_run
-- Nothing happens if the account has an open run, or if the scheduled time has had a run already.
-- The counts are the buckets' running totals.
INSERT INTO sverka.runs (account, scheduled_for, day, deadline, checked_before, changed_before, failed_before)
SELECT @account::text, @scheduled_for::timestamptz, @day::timestamptz, @deadline::timestamptz,
       @checked::bigint, @changed::bigint, @failed::bigint
WHERE NOT EXISTS (SELECT FROM sverka.runs WHERE account = @account AND ended_at IS NULL)
  AND NOT EXISTS (SELECT FROM sverka.runs WHERE account = @account AND scheduled_for = @scheduled_for);

-- name: count_run
UPDATE sverka.runs SET due = $2 WHERE id = $1 AND due IS NULL;

-- name: record_run_progress
-- Updates a run from the buckets' running totals, and ends it if it is complete. Any node may do this
-- at any time: each call accounts for the time since the last. A gap of over max_gap means that no node,
-- or no database, was there.
UPDATE sverka.runs
SET checked = greatest(checked, @checked - checked_before),
    changed = greatest(changed, @changed - changed_before),
    failed = greatest(failed, @failed - failed_before),
    lost_to_pauses = lost_to_pauses + CASE WHEN paused THEN greatest(now() - observed_at, '0') ELSE '0' END,
    lost_to_outages = lost_to_outages + CASE
        WHEN NOT paused AND (down OR now() - observed_at > @max_gap::interval) THEN greatest(now() - observed_at, '0')
        ELSE '0'
    END,
    observed_at = greatest(observed_at, now()),
    ended_at = CASE WHEN @complete THEN now() END,
    complete = @complete
FROM (
    SELECT name, down_since IS NOT NULL AS down,
           EXISTS (SELECT FROM sverka.pauses WHERE account = name AND lane = 'recheck' AND (until IS NULL OR until > now())) AS paused
    FROM sverka.accounts
) blockers
WHERE id = @id AND account = blockers.name AND ended_at IS NULL;

-- name: latest_runs
-- The last $1 runs of each of the accounts $2, or with null of all.
SELECT account, id, scheduled_for, day, started_at, deadline, ended_at, complete, due, checked, changed, failed,
       extract(epoch FROM lost_to_outages)::float8, extract(epoch FROM lost_to_pauses)::float8,
       CASE WHEN complete THEN ended_at <= deadline WHEN ended_at IS NOT NULL OR now() > deadline THEN false END
FROM sverka.accounts,
LATERAL (SELECT * FROM sverka.runs WHERE account = name ORDER BY id DESC LIMIT $1) latest
WHERE $2::text[] IS NULL OR name = ANY ($2);

-- name: last_scheduled
SELECT name, (SELECT max(scheduled_for) FROM sverka.runs WHERE account = name) FROM sverka.accounts;
