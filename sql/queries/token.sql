-- name: read_token
-- Times go out as durations from now, since the database's clock is the one that counts.
SELECT coalesce(value, ''), generation, coalesce(refresh_at - now(), '0'), coalesce(expires_at - now(), '0'), inn, source
FROM sverka.token;

-- name: begin_signing
-- Of all processes that found generation $1 stale, one ($2) gets a lease of length $3 to sign in. This also renews the lease.
UPDATE sverka.token SET signer = $2, signing_until = now() + $3::interval
WHERE generation = $1 AND (signer = $2 OR signing_until IS NULL OR signing_until < now());

-- name: abandon_signing
-- The sign-in of $1 has failed, and nobody tries again for $2.
UPDATE sverka.token SET signer = NULL, signing_until = now() + $2::interval WHERE signer = $1;

-- name: store_token
UPDATE sverka.token
SET value = $2, generation = generation + 1, refresh_at = $3, expires_at = $4, inn = $5, source = $6, signer = NULL, signing_until = NULL
WHERE signer = $1;

-- name: discard_token
-- A late 401 names a generation that is gone, and changes nothing.
UPDATE sverka.token
SET value = NULL, refresh_at = NULL, expires_at = NULL, signing_until = CASE WHEN signer IS NOT NULL THEN signing_until END
WHERE generation = $1;

-- name: label_token
-- A token that names no owner is taken to belong to the first process that uses it.
UPDATE sverka.token SET inn = $2, source = $3 WHERE generation = $1 AND inn IS NULL;

-- name: delete_token
UPDATE sverka.token SET value = NULL, refresh_at = NULL, expires_at = NULL, generation = generation + 1;
