-- $1 is the account.

-- name: insert_token_row
INSERT INTO sverka.token (account) VALUES ($1) ON CONFLICT DO NOTHING;

-- name: read_token
-- Times go out as durations from now, since the database's clock is the one that counts.
SELECT coalesce(value, ''), generation, coalesce(refresh_at - now(), '0'), coalesce(expires_at - now(), '0'), inn, source
FROM sverka.token WHERE account = $1;

-- name: begin_signing
-- Of all processes that found this generation stale, one gets the lease to sign in. This also renews the lease.
-- A lease that ends too far ahead was taken before the clock was set back.
UPDATE sverka.token SET signer = @signer, signing_until = now() + @lease::interval
WHERE account = @account AND generation = @generation
  AND (signer = @signer OR coalesce(signing_until NOT BETWEEN now() AND now() + 2 * @lease::interval, true));

-- name: abandon_signing
-- The sign-in of $2 has failed, and nobody tries again for $3.
UPDATE sverka.token SET signer = NULL, signing_until = now() + $3::interval WHERE account = $1 AND signer = $2;

-- name: store_token
-- Stores nothing if the signer has lost its lease.
UPDATE sverka.token
SET value = @value, generation = generation + 1, refresh_at = @refresh_at, expires_at = @expires_at,
    inn = @inn, source = @source, signer = NULL, signing_until = NULL
WHERE account = @account AND signer = @signer;

-- name: discard_token
-- Discards the token of generation $2. After a late 401 that generation is gone, so nothing changes.
UPDATE sverka.token
SET value = NULL, refresh_at = NULL, expires_at = NULL, signing_until = CASE WHEN signer IS NOT NULL THEN signing_until END
WHERE account = $1 AND generation = $2;

-- name: label_token
-- A token that names no owner is taken to belong to the first process that uses it.
UPDATE sverka.token SET inn = @inn, source = @source WHERE account = @account AND generation = @generation AND inn IS NULL;

-- name: delete_tokens
UPDATE sverka.token SET value = NULL, refresh_at = NULL, expires_at = NULL, generation = generation + 1;
