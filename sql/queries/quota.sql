-- name: reserve_slot
-- Request slots are evenly spaced, with 2% to spare, by $1 requests a second or by a live node's lower limit.
-- An ordinary request reserves only the very next slot; an urgent one ($2) reserves one at once.
-- While the circuit breaker is open, only a probe ($3) gets a slot. The column last_turn is the time of the last slot.
UPDATE sverka.quota
SET last_turn = greatest(clock_timestamp(), last_turn + make_interval(secs => pace.spacing))
FROM (
    SELECT 1.02 * CASE WHEN slow_until > now() THEN slowdown ELSE 1 END / least(rate, greatest(floor(rate), 1)) AS spacing
    FROM sverka.registry,
         (SELECT least($1::float8, min(requests_per_second)) AS rate FROM sverka.nodes WHERE expires_at > now()) lowest
    WHERE down_since IS NULL OR $3
) pace
WHERE $2 OR last_turn <= clock_timestamp();

-- name: read_last_slot
-- The time until the last slot that was handed out, and whether the breaker is open.
SELECT (SELECT last_turn - clock_timestamp() FROM sverka.quota), down_since IS NOT NULL FROM sverka.registry;

-- name: restore_quota
-- A crash empties the table. The slots before it are then unknown, so the next one waits a whole second.
INSERT INTO sverka.quota (last_turn) VALUES (clock_timestamp() + interval '1 second') ON CONFLICT DO NOTHING;

-- name: open_breaker
-- $1 is the cause, $2 the first wait, $3 the wait that the registry asked for, if any.
-- A failure while the breaker is open adds nothing, unless it is that of the prober, $4.
-- A 429 ($5) halves the rate, down to an eighth, until twice $2 after the next probe.
UPDATE sverka.registry
SET down_since = coalesce(down_since, now()), cause = $1, strikes = strikes + 1, prober = NULL,
    probe_at = next.at,
    slowdown = CASE WHEN NOT $5 THEN slowdown WHEN slow_until > now() THEN least(2 * slowdown, 8) ELSE 2 END,
    slow_until = CASE WHEN $5 THEN next.at + 2 * $2::interval ELSE slow_until END
FROM (
    SELECT now() + coalesce($3::interval, least($2::interval * 2 ^ least(strikes, 20), interval '5 minutes')) AS at
    FROM sverka.registry
) next
WHERE down_since IS NULL OR prober = $4;

-- name: extend_breaker_wait
-- A reply that comes late may still ask for a longer wait, $1.
UPDATE sverka.registry SET probe_at = greatest(probe_at, now() + $1::interval) WHERE down_since IS NOT NULL;

-- name: begin_probe
-- Node $1 takes the probe that is due, unless another live node is making it.
UPDATE sverka.registry SET prober = $1
WHERE down_since IS NOT NULL AND probe_at <= now()
  AND NOT EXISTS (SELECT FROM sverka.nodes WHERE id = prober AND id <> $1 AND expires_at > now());

-- name: close_breaker
-- The probe of node $1 has succeeded. The breaker stays open if a late reply has asked for a longer wait meanwhile.
UPDATE sverka.registry
SET prober = NULL, down_since = CASE WHEN probe_at > now() THEN down_since END
WHERE prober = $1;

-- name: reset_breaker_backoff
UPDATE sverka.registry SET strikes = 0 WHERE strikes > 0 AND down_since IS NULL;

-- name: read_breaker
SELECT down_since, coalesce(cause, ''), strikes, probe_at FROM sverka.registry;

-- name: probe_now
UPDATE sverka.registry SET probe_at = now() WHERE down_since IS NOT NULL;

-- name: set_host
UPDATE sverka.registry SET host = $1, down_since = NULL, strikes = 0, prober = NULL, slow_until = NULL;

-- name: accept_not_found
UPDATE sverka.registry SET accept_not_found_until = now() + $1::interval;

-- name: accept_changes
UPDATE sverka.registry SET accept_changes_until = now() + $1::interval;
