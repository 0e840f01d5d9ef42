-- name: book_turn
-- Turns are evenly spaced, with 2% to spare, by the lowest limit of any live node.
-- An ordinary request books only the very next one; an urgent one ($2) books at once.
-- While the breaker is open only its probe ($3) gets a turn.
UPDATE sverka.quota
SET last_turn = greatest(clock_timestamp(), last_turn + make_interval(secs => pace.spacing))
FROM (
    SELECT 1.02 * CASE WHEN slow_until > now() THEN slowdown ELSE 1 END / least(rate, greatest(floor(rate), 1)) AS spacing
    FROM sverka.registry,
         (SELECT least($1::float8, min(requests_per_second)) AS rate FROM sverka.nodes WHERE expires_at > now()) lowest
    WHERE down_since IS NULL OR $3
) pace
WHERE $2 OR last_turn <= clock_timestamp();

-- name: read_turn
SELECT (SELECT last_turn - clock_timestamp() FROM sverka.quota), down_since IS NOT NULL FROM sverka.registry;

-- name: refill_quota
-- The turns before a crash are forgotten, so the next waits out their second.
INSERT INTO sverka.quota (last_turn) VALUES (clock_timestamp() + interval '1 second') ON CONFLICT DO NOTHING;

-- name: open_breaker
-- $1 is the cause, $2 the first wait, $3 the wait that the registry asked for, if any.
-- A failure while the breaker is open adds nothing, unless it is that of the prober, $4.
-- A 429 ($5) halves the rate, down to an eighth, until two first waits after the probe.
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

-- name: heed_retry_after
UPDATE sverka.registry SET probe_at = greatest(probe_at, now() + $1::interval) WHERE down_since IS NOT NULL;

-- name: begin_probe
-- A probe whose node has died is nobody's.
UPDATE sverka.registry SET prober = $1
WHERE down_since IS NOT NULL AND probe_at <= now()
  AND NOT EXISTS (SELECT FROM sverka.nodes WHERE id = prober AND id <> $1 AND expires_at > now());

-- name: close_breaker
-- Unless a late reply has asked for a longer wait meanwhile.
UPDATE sverka.registry
SET prober = NULL, down_since = CASE WHEN probe_at > now() THEN down_since END
WHERE prober = $1;

-- name: clear_strikes
UPDATE sverka.registry SET strikes = 0 WHERE strikes > 0 AND down_since IS NULL;

-- name: read_breaker
SELECT down_since, coalesce(cause, ''), strikes, probe_at FROM sverka.registry;
