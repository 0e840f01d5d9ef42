-- The rate limiter and the circuit breaker. $1 is the account, or a list of accounts.

-- name: reserve_slot
-- Request slots are evenly spaced, with 2% to spare, by the given rate or by a live node's lower limit. The column
-- last_turn is the time of the last slot. While the circuit breaker is open, only a probe gets a slot.
-- An urgent request may reserve its slot a second ahead. An ordinary one may do so only later, so it goes last.
-- It returns the time until the slot or, if it reserved none, until it is worth trying again.
WITH pace AS (
    SELECT spacing, CASE WHEN @urgent THEN interval '1 second' ELSE least(spacing, interval '0.5 seconds') END AS ahead,
           down_since IS NOT NULL AND NOT @probe AS refused
    FROM sverka.accounts,
         (SELECT least(@rate::float8, min((accounts -> @account::text ->> 'requests_per_second')::float8)) AS rate
          FROM sverka.nodes WHERE expires_at > now()) lowest,
         make_interval(secs => 1.02 * CASE WHEN slow_until > now() THEN slowdown ELSE 1 END
                               / least(rate, greatest(floor(rate), 1))) AS spacing
    WHERE name = @account
), reserved AS (
    UPDATE sverka.quota SET last_turn = greatest(clock_timestamp(), last_turn + spacing)
    FROM pace WHERE account = @account AND NOT refused AND last_turn + spacing - ahead <= clock_timestamp()
    RETURNING last_turn
)
SELECT refused, r.last_turn IS NOT NULL AS reserved,
       coalesce(r.last_turn, q.last_turn + spacing - ahead, clock_timestamp()) - clock_timestamp() AS wait,
       q.last_turn IS NULL OR q.last_turn > clock_timestamp() + @clock_slack::interval AS lost
FROM pace LEFT JOIN reserved r ON true LEFT JOIN sverka.quota q ON q.account = @account;

-- name: restore_quota
-- The last slot is lost if a crash has emptied the table, or the clock was set back by more than $2.
-- No slot is reserved more than a second ahead, so the next one may follow that time.
INSERT INTO sverka.quota AS q (account, last_turn) VALUES ($1, clock_timestamp() + interval '1 second')
ON CONFLICT (account) DO UPDATE SET last_turn = excluded.last_turn WHERE q.last_turn > clock_timestamp() + $2::interval;

-- name: open_breaker
-- The next probe waits as long as the registry has asked, or else for the backoff, which doubles with each failure.
-- A failure while the breaker is open adds nothing, unless it is that of the prober.
-- A 429 halves the rate, down to an eighth, until twice the backoff has passed since the next probe.
UPDATE sverka.accounts
SET down_since = coalesce(down_since, now()), cause = @cause, outage = @kind, strikes = strikes + 1, prober = NULL,
    probe_at = next.at,
    slowdown = CASE WHEN NOT @throttled THEN slowdown WHEN slow_until > now() THEN least(2 * slowdown, 8) ELSE 2 END,
    slow_until = CASE WHEN @throttled THEN next.at + 2 * @backoff::interval ELSE slow_until END
FROM (
    SELECT now() + coalesce(@retry_after::interval, least(@backoff::interval * 2 ^ least(strikes, 20), interval '5 minutes')) AS at
    FROM sverka.accounts WHERE name = @account
) next
WHERE name = @account AND (down_since IS NULL OR prober = @prober);

-- name: extend_breaker_wait
-- A reply that comes late may still ask for a longer wait, $2.
UPDATE sverka.accounts SET probe_at = greatest(probe_at, now() + $2::interval) WHERE name = $1 AND down_since IS NOT NULL;

-- name: begin_probe
-- Node $2 takes the probe that is due, unless another live node is making it.
UPDATE sverka.accounts SET prober = $2
WHERE name = $1 AND down_since IS NOT NULL AND probe_at <= now()
  AND NOT EXISTS (SELECT FROM sverka.nodes WHERE id = prober AND id <> $2 AND expires_at > now());

-- name: close_breaker
-- The probe of node $2 has succeeded. The breaker stays open if a late reply has asked for a longer wait meanwhile.
UPDATE sverka.accounts
SET prober = NULL, down_since = CASE WHEN probe_at > now() THEN down_since END
WHERE name = $1 AND prober = $2;

-- name: reset_breaker_backoff
UPDATE sverka.accounts SET strikes = 0 WHERE name = $1 AND strikes > 0 AND down_since IS NULL;

-- name: read_accounts
SELECT name, down_since, coalesce(outage, 'unreachable'), coalesce(cause, ''), strikes, probe_at, CASE WHEN slow_until > now() THEN slowdown ELSE 1 END,
       coalesce(accept_not_found_until > now(), false), coalesce(accept_changes_until > now(), false)
FROM sverka.accounts;

-- name: probe_now
UPDATE sverka.accounts SET probe_at = now() WHERE name = ANY ($1::text[]) AND down_since IS NOT NULL;

-- name: close_all_breakers
UPDATE sverka.accounts SET down_since = NULL, strikes = 0, prober = NULL, slow_until = NULL;

-- name: accept_not_found
UPDATE sverka.accounts SET accept_not_found_until = now() + $2::interval WHERE name = ANY ($1::text[]);

-- name: accept_changes
UPDATE sverka.accounts SET accept_changes_until = now() + $2::interval WHERE name = ANY ($1::text[]);
