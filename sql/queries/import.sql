-- name: describe_source
-- Runs on the source, and lists the columns of the table $1. The name needs no quotes.
-- Its letter case matters only if two tables differ in nothing else.
SELECT a.attname::text, format_type(coalesce(nullif(t.typbasetype, 0), t.oid), NULL), c.oid::regclass::text, c.reltuples::bigint
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
WHERE c.oid = (
    SELECT k.oid
    FROM pg_catalog.pg_class k
    JOIN pg_catalog.pg_namespace n ON n.oid = k.relnamespace
    CROSS JOIN unnest(ARRAY[n.nspname || '.' || k.relname, CASE WHEN pg_table_is_visible(k.oid) THEN k.relname::text END]) AS name
    CROSS JOIN replace($1::text, '"', '') AS given
    WHERE k.relkind IN ('r', 'p', 'v', 'm', 'f') AND lower(name) = lower(given)
    ORDER BY name = given DESC
    LIMIT 1)
ORDER BY a.attnum;

-- name: read_stored
-- Every version that bucket $1 has of the codes $2. A code with no state has one row, with a null status.
SELECT c.cis, c.id, v.forgotten OR v.check_only IS TRUE, v.scheduled_at IS NULL AND v.record_status = 'PROCESSED',
       v.record_status = 'ERROR', v.account, coalesce(v.state_hash, 0),
       s.lifecycle_num, s.first_seen_at, coalesce(s.updated_at, v.updated_at), s.status, s.info
FROM unnest($2::text[]) AS given (cis)
CROSS JOIN LATERAL (SELECT cis, id FROM sverka.codes WHERE bucket = $1 AND cis = given.cis LIMIT 1) c
CROSS JOIN LATERAL (SELECT * FROM sverka.current_versions WHERE bucket = $1 AND code_id = c.id AND is_current LIMIT 1) v
LEFT JOIN LATERAL (
    SELECT lifecycle_num, first_seen_at, status, info, (
        SELECT updated_at FROM sverka.past_versions p WHERE p.bucket = $1 AND p.code_id = c.id AND p.lifecycle_num = states.lifecycle_num
    ) AS updated_at
    FROM {{states}} WHERE bucket = $1 AND code_id = c.id
    OFFSET 0
) s ON true;
