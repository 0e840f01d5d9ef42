-- name: sum_leases
SELECT count(DISTINCT id), coalesce(sum(cardinality(code_ids)), 0)::bigint, min(scheduled_at) FROM sverka.batches;

-- name: read_slowdown
SELECT CASE WHEN slow_until > now() THEN slowdown ELSE 1 END FROM sverka.registry;

-- name: token_expiry
SELECT expires_at FROM sverka.token;

-- name: sum_parked
SELECT consumer, count(*) FROM sverka.parked_events GROUP BY consumer;

-- name: survey_inbox
-- Rejected rows are counted up to $1 only.
SELECT (SELECT added_at FROM sverka.inbox ORDER BY id LIMIT 1),
       (SELECT count(*) FROM (SELECT FROM sverka.inbox_rejected LIMIT $1) first);
