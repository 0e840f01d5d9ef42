-- name: heartbeat
INSERT INTO sverka.nodes (id, name, serving, workers, expires_at, accounts, reload_error, needs_restart)
VALUES (@id, @name, @serving, @workers, now() + @life::interval, @accounts::text::jsonb, @reload_error, @needs_restart)
ON CONFLICT (id) DO UPDATE
SET beat_at = now(), expires_at = excluded.expires_at, accounts = excluded.accounts,
    reload_error = excluded.reload_error, needs_restart = excluded.needs_restart;

-- name: leave
-- It also deletes the rows of nodes that died long ago.
DELETE FROM sverka.nodes WHERE id = $1 OR expires_at < now() - interval '1 hour';

-- name: live_nodes
SELECT id, name, serving, workers, accounts, reload_error, needs_restart FROM sverka.nodes WHERE expires_at > now() ORDER BY id;

-- name: read_host
SELECT now(), coalesce(host, '') FROM sverka.registry;

-- name: set_host
UPDATE sverka.registry SET host = $1;

-- name: lock_host
SELECT coalesce(host, '') FROM sverka.registry FOR UPDATE;

-- name: any_state
SELECT EXISTS (SELECT 1 FROM sverka.states);

-- name: read_pauses
SELECT account, lane, paused_by, reason, automatic, since, until FROM sverka.pauses
WHERE until IS NULL OR until > now()
ORDER BY account, lane;

-- name: pause
-- Pauses the lanes of the accounts for a length of time, or with null until they are resumed.
-- A pause that sverka made itself stays as it is.
INSERT INTO sverka.pauses (account, lane, paused_by, reason, automatic, until)
SELECT account, lane, @by, @reason, @automatic, now() + @length::interval
FROM unnest(@accounts::text[]) AS account, unnest(@lanes::text[]) AS lane
ON CONFLICT (account, lane) DO UPDATE
SET paused_by = excluded.paused_by, reason = excluded.reason, automatic = excluded.automatic,
    since = excluded.since, until = excluded.until
WHERE NOT pauses.automatic;

-- name: resume
DELETE FROM sverka.pauses WHERE lane = ANY ($1::text[]) AND account = ANY ($2::text[]);

-- name: insert_journal_entry
INSERT INTO sverka.journal (actor, action, reason) VALUES ($1, $2, $3);

-- name: read_journal
SELECT at, actor, action, reason FROM sverka.journal ORDER BY id DESC LIMIT $1;
