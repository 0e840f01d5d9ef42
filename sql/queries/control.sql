-- name: heartbeat
INSERT INTO sverka.nodes (
    id, name, serving, workers, requests_per_second, expires_at,
    idle_share, quota_share, api_share, database_share, sent_per_second, codes_per_second, rechecks_per_second, latency_seconds
)
VALUES ($1, $2, $3, $4, $5, now() + $6::interval, $7, $8, $9, $10, $11, $12, $13, $14)
ON CONFLICT (id) DO UPDATE
SET expires_at = excluded.expires_at,
    idle_share = $7, quota_share = $8, api_share = $9, database_share = $10,
    sent_per_second = $11, codes_per_second = $12, rechecks_per_second = $13, latency_seconds = $14;

-- name: leave
-- It clears away the long dead too.
DELETE FROM sverka.nodes WHERE id = $1 OR expires_at < now() - interval '1 hour';

-- name: live_nodes
SELECT id, name, serving, workers, requests_per_second,
       idle_share, quota_share, api_share, database_share, sent_per_second, codes_per_second, rechecks_per_second, latency_seconds
FROM sverka.nodes WHERE expires_at > now() ORDER BY id;

-- name: read_registry
SELECT coalesce(host, ''), coalesce(accept_not_found_until > now(), false), coalesce(accept_changes_until > now(), false)
FROM sverka.registry;

-- name: lock_host
SELECT coalesce(host, '') FROM sverka.registry FOR UPDATE;

-- name: any_state
SELECT EXISTS (SELECT 1 FROM sverka.states);

-- name: set_host
-- What was known of the old host does not hold for the new, least of all its token.
WITH dropped AS (
    UPDATE sverka.token SET value = NULL, refresh_at = NULL, expires_at = NULL, generation = generation + 1
)
UPDATE sverka.registry SET host = $1, down_since = NULL, strikes = 0, prober = NULL, slow_until = NULL;

-- name: read_pauses
SELECT lane, paused_by, reason, automatic, since, until FROM sverka.pauses
WHERE until IS NULL OR until > now()
ORDER BY lane;

-- name: pause
-- An operator's timed pause does not cut short one that sverka made.
INSERT INTO sverka.pauses (lane, paused_by, reason, automatic, until)
SELECT unnest($1::text[]), $2, $3, $4, now() + $5::interval
ON CONFLICT (lane) DO UPDATE
SET paused_by = excluded.paused_by, reason = excluded.reason, automatic = excluded.automatic,
    since = excluded.since, until = excluded.until
WHERE NOT pauses.automatic;

-- name: resume
DELETE FROM sverka.pauses WHERE lane = ANY ($1::text[]);

-- name: probe_now
UPDATE sverka.registry SET probe_at = now() WHERE down_since IS NOT NULL;

-- name: accept_not_found
UPDATE sverka.registry SET accept_not_found_until = now() + $1::interval;

-- name: accept_changes
UPDATE sverka.registry SET accept_changes_until = now() + $1::interval;

-- name: write_daemon_settings
INSERT INTO sverka.daemon_settings (key, value) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = excluded.value;

-- name: read_daemon_settings
SELECT key, value FROM sverka.daemon_settings ORDER BY key;

-- name: insert_journal_entry
INSERT INTO sverka.journal (actor, action, reason) VALUES ($1, $2, $3);

-- name: read_journal
SELECT at, actor, action, reason FROM sverka.journal ORDER BY id DESC LIMIT $1;
