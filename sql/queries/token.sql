-- name: read_token
-- Times go out as durations from now, since the database's clock is the one that counts.
SELECT coalesce(value, ''), generation, coalesce(refresh_at - now(), '0'), coalesce(expires_at - now(), '0')
FROM sverka.token;

-- name: begin_signing
-- Of all who found generation $1 stale, one gets the lease. It renews it the same way.
UPDATE sverka.token SET signer = $2, signing_until = now() + $3::interval
WHERE generation = $1 AND (signer = $2 OR signing_until IS NULL OR signing_until < now());

-- name: abandon_signing
UPDATE sverka.token SET signer = NULL, signing_until = now() + $2::interval WHERE signer = $1;

-- name: store_token
UPDATE sverka.token
SET value = $2, generation = generation + 1, refresh_at = $3, expires_at = $4, signer = NULL, signing_until = NULL
WHERE signer = $1;

-- name: discard_token
-- A late 401 names a generation that is gone, and changes nothing.
UPDATE sverka.token
SET value = NULL, refresh_at = NULL, expires_at = NULL, signing_until = CASE WHEN signer IS NOT NULL THEN signing_until END
WHERE generation = $1;
