-- name: insert_events
-- $2 is the bucket's counter before them.
INSERT INTO sverka.events (bucket, seq, kind, code_id, lifecycle_num, cis)
SELECT $1::smallint, $2::bigint + n, kind, code_id, lifecycle_num, cis
FROM unnest($3::text[], $4::integer[], $5::integer[], $6::text[]) WITH ORDINALITY AS given (kind, code_id, lifecycle_num, cis, n);

-- name: feed_end
SELECT bucket, last_seq FROM sverka.buckets;

-- name: feed_position
-- Per bucket, the offset from which the next event is the first one kept from time $1 on.
SELECT b.bucket, coalesce(first.seq - 1, b.last_seq)
FROM sverka.buckets b
LEFT JOIN LATERAL (SELECT seq FROM sverka.events WHERE bucket = b.bucket AND at >= $1 ORDER BY seq LIMIT 1) first ON true;

-- name: read_events
-- With a key of the registry's in $4, the states have that field alone, at half the cost. Otherwise a
-- state that takes more than $5 bytes on disk comes with its status alone.
SELECT e.seq, e.at, e.kind, e.code_id, greatest(e.lifecycle_num, 1), e.cis,
       old.status, old.tracked, new.status, new.tracked
FROM sverka.events e
LEFT JOIN LATERAL (
    SELECT status, CASE WHEN $4::text <> '' THEN json_build_object($4, info -> $4)::text
                        WHEN coalesce(pg_column_size(info), 0) <= $5::integer THEN sverka.tracked(info) END AS tracked
    FROM sverka.states
    WHERE bucket = $1 AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num - 1 AND e.kind = 'changed'
    LIMIT 1
) old ON true
LEFT JOIN LATERAL (
    SELECT status, CASE WHEN $4::text <> '' THEN json_build_object($4, info -> $4)::text
                        WHEN coalesce(pg_column_size(info), 0) <= $5::integer THEN sverka.tracked(info) END AS tracked
    FROM sverka.states
    WHERE bucket = $1 AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num
    LIMIT 1
) new ON true
WHERE e.bucket = $1 AND e.seq > $2 AND e.seq <= $3
ORDER BY e.seq;

-- name: next_event
SELECT seq, at FROM sverka.events WHERE bucket = $1 AND seq > $2 ORDER BY seq LIMIT 1;

-- name: needed_offsets
SELECT offsets FROM sverka.consumers UNION ALL SELECT offsets FROM sverka.indexes;

-- name: trim_events
-- Only from the start, and a few at a time. An event goes once it is older than $4, or
-- older than $3 with every consumer past it ($2).
DELETE FROM sverka.events
WHERE bucket = $1 AND seq <= (
    SELECT max(seq) FROM (
        SELECT seq, bool_and(at < now() - $4::interval OR at < now() - $3::interval AND seq <= $2) OVER (ORDER BY seq) AS expired
        FROM (SELECT seq, at FROM sverka.events WHERE bucket = $1 ORDER BY seq LIMIT 200) oldest
    ) marked
    WHERE expired
);
