-- name: register_accounts
-- Gives each new one of the accounts $1 its circuit breaker and its rate limiter.
WITH added AS (INSERT INTO sverka.accounts (name) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING name)
INSERT INTO sverka.quota (account, last_turn) SELECT name, 'epoch' FROM added ON CONFLICT DO NOTHING;

-- name: any_other_account
SELECT EXISTS (SELECT FROM sverka.accounts WHERE name <> 'default');

-- name: accounts_with_codes
SELECT DISTINCT account FROM sverka.counters WHERE waiting + processed + errors + forgotten > 0;

-- name: accounts_of_nodes
SELECT DISTINCT jsonb_object_keys(accounts) FROM sverka.nodes WHERE expires_at > now();

-- name: accounts_with_waiting
-- The accounts that have codes in the new lane, or retries. The counter `waiting` leaves out a forgotten code that a check has queued.
SELECT DISTINCT c.account
FROM sverka.counters c
LEFT JOIN LATERAL (
    SELECT priority FROM sverka.current_versions
    WHERE c.waiting = 0 AND bucket = c.bucket AND account = c.account AND record_status = 'NEW' AND NOT forgotten
    ORDER BY priority DESC
    LIMIT 1
) head ON true
WHERE c.waiting + c.forgotten > 0 AND (c.waiting > 0 OR head.priority IS NOT NULL);

-- name: find_accounts
-- The account of each known one of the codes $1.
SELECT c.cis, v.account
FROM sverka.codes c,
LATERAL (SELECT account FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current LIMIT 1) v
WHERE c.cis = ANY ($1::text[]);
