-- name: lock_migrations
-- The key spells "sverka". Under another name, a long migration is not taken for a frozen worker.
SET LOCAL application_name = 'sverka migrate';
SET LOCAL citus.multi_shard_modify_mode = 'sequential';
SELECT pg_advisory_xact_lock(x'737665726b61'::bigint);

-- name: find_schema
SELECT EXISTS (SELECT FROM pg_catalog.pg_tables WHERE schemaname = 'sverka' AND tablename = 'migrations');

-- name: create_migrations_table
-- CREATE SCHEMA IF NOT EXISTS would demand the right to create one even where it exists.
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = 'sverka') THEN
        CREATE SCHEMA sverka;
    END IF;
END $$;
CREATE TABLE sverka.migrations (
    version    integer PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
);

-- name: schema_version
SELECT coalesce(max(version), 0) FROM sverka.migrations;

-- name: record_migration
INSERT INTO sverka.migrations (version) VALUES ($1);

-- name: lock_schema
-- Every transaction of sverka reads this table first. While a lock is waited for, other queries queue up behind it, so the wait is short.
SET LOCAL lock_timeout = '2s';
LOCK TABLE sverka.migrations;

-- name: find_live_nodes
SELECT coalesce(string_agg(name, ', ' ORDER BY name), '') FROM sverka.nodes WHERE expires_at > now();
