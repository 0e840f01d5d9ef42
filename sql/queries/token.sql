-- $1 is the account.

-- name: insert_token_row
INSERT INTO sverka.token (account) VALUES ($1) ON CONFLICT DO NOTHING;

-- name: read_token
-- Times go out as durations from now, since the database's clock is the one that counts.
SELECT coalesce(value, ''), generation, coalesce(refresh_at - now(), '0'), coalesce(expires_at - now(), '0'), inn, source
FROM sverka.token WHERE account = $1;

-- name: begin_signing
-- Of all processes that found generation $2 stale, one ($3) gets a lease of length $4 to sign in. This also renews the lease.
UPDATE sverka.token SET signer = $3, signing_until = now() + $4::interval
WHERE account = $1 AND generation = $2 AND (signer = $3 OR signing_until IS NULL OR signing_until < now());

-- name: abandon_signing
-- The sign-in of $2 has failed, and nobody tries again for $3.
UPDATE sverka.token SET signer = NULL, signing_until = now() + $3::interval WHERE account = $1 AND signer = $2;

-- name: store_token
UPDATE sverka.token
SET value = $3, generation = generation + 1, refresh_at = $4, expires_at = $5, inn = $6, source = $7, signer = NULL, signing_until = NULL
WHERE account = $1 AND signer = $2;

-- name: discard_token
-- A late 401 names a generation, $2, that is gone, and changes nothing.
UPDATE sverka.token
SET value = NULL, refresh_at = NULL, expires_at = NULL, signing_until = CASE WHEN signer IS NOT NULL THEN signing_until END
WHERE account = $1 AND generation = $2;

-- name: label_token
-- A token that names no owner is taken to belong to the first process that uses it.
UPDATE sverka.token SET inn = $3, source = $4 WHERE account = $1 AND generation = $2 AND inn IS NULL;

-- name: delete_tokens
UPDATE sverka.token SET value = NULL, refresh_at = NULL, expires_at = NULL, generation = generation + 1;
