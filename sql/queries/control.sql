-- name: heartbeat
INSERT INTO sverka.nodes (
    id, name, serving, workers, requests_per_second, expires_at,
    idle_share, quota_share, api_share, database_share, sent_per_second, codes_per_second, rechecks_per_second, latency_seconds
)
VALUES (
    @id, @name, @serving, @workers, @requests_per_second, now() + @life::interval,
    @idle, @quota, @api, @database, @sent, @codes, @rechecks, @latency
)
ON CONFLICT (id) DO UPDATE
SET expires_at = excluded.expires_at,
    idle_share = excluded.idle_share, quota_share = excluded.quota_share,
    api_share = excluded.api_share, database_share = excluded.database_share,
    sent_per_second = excluded.sent_per_second, codes_per_second = excluded.codes_per_second,
    rechecks_per_second = excluded.rechecks_per_second, latency_seconds = excluded.latency_seconds;

-- name: leave
-- It also deletes the rows of nodes that died long ago.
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

-- name: read_pauses
SELECT lane, paused_by, reason, automatic, since, until FROM sverka.pauses
WHERE until IS NULL OR until > now()
ORDER BY lane;

-- name: pause
-- Pauses the lanes $1 for $5, or with null until they are resumed. A pause that sverka made itself stays as it is.
INSERT INTO sverka.pauses (lane, paused_by, reason, automatic, until)
SELECT unnest($1::text[]), $2, $3, $4, now() + $5::interval
ON CONFLICT (lane) DO UPDATE
SET paused_by = excluded.paused_by, reason = excluded.reason, automatic = excluded.automatic,
    since = excluded.since, until = excluded.until
WHERE NOT pauses.automatic;

-- name: resume
DELETE FROM sverka.pauses WHERE lane = ANY ($1::text[]);

-- name: write_daemon_settings
INSERT INTO sverka.daemon_settings (key, value) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = excluded.value;

-- name: read_daemon_settings
SELECT key, value FROM sverka.daemon_settings ORDER BY key;

-- name: insert_journal_entry
INSERT INTO sverka.journal (actor, action, reason) VALUES ($1, $2, $3);

-- name: read_journal
SELECT at, actor, action, reason FROM sverka.journal ORDER BY id DESC LIMIT $1;
