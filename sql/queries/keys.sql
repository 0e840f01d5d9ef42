-- name: insert_key
-- Adds a key, unless one in use has the name. The hash is the SHA-256 of the secret.
INSERT INTO sverka.api_keys (hash, name, scope, accounts) VALUES (@hash, @name, @scope, @accounts) ON CONFLICT DO NOTHING;

-- name: revoke_key
UPDATE sverka.api_keys SET revoked_at = now() WHERE name = $1 AND revoked_at IS NULL;

-- name: list_keys
SELECT name, scope, accounts, created_at, revoked_at FROM sverka.api_keys ORDER BY created_at;

-- name: find_keys
SELECT hash, name, scope, accounts FROM sverka.api_keys WHERE hash = ANY ($1::bytea[]) AND revoked_at IS NULL;

-- name: any_key
-- Whether a key was ever made. Revoked keys count, so revoking the last one does not open the API.
SELECT EXISTS (SELECT FROM sverka.api_keys);
