-- name: sum_leases
-- Of the account $1.
SELECT count(DISTINCT id), coalesce(sum(cardinality(code_ids)), 0)::bigint, min(scheduled_at) FROM sverka.batches WHERE account = $1;

-- name: token_expiry
SELECT (SELECT expires_at FROM sverka.token WHERE account = $1);

-- name: sum_parked
SELECT consumer, count(*) FROM sverka.parked_events GROUP BY consumer;

-- name: read_inbox_state
-- When the oldest row was added, and the number of rejected rows, counted up to $1 only.
SELECT (SELECT added_at FROM sverka.inbox ORDER BY id LIMIT 1),
       (SELECT count(*) FROM (SELECT FROM sverka.inbox_rejected LIMIT $1) first);

-- name: read_server
SELECT split_part(current_setting('server_version'), ' ', 1),
       current_setting('transaction_read_only')::boolean,
       current_setting('autovacuum')::boolean,
       current_setting('fsync')::boolean AND current_setting('synchronous_commit') <> 'off',
       pg_size_bytes(current_setting('shared_buffers')), pg_size_bytes(current_setting('max_wal_size')),
       current_setting('max_connections')::integer - current_setting('superuser_reserved_connections')::integer
           - (SELECT count(*) FROM pg_stat_activity WHERE datname IS NOT NULL AND application_name <> 'sverka'),
       (SELECT coalesce(now() - min(xact_start), '0') FROM pg_stat_activity
        WHERE datname = current_database() AND backend_type = 'client backend' AND coalesce(backend_xmin, backend_xid) IS NOT NULL);
