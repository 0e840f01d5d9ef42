-- name: insert_events
-- Adds events to bucket $1, numbered from $2 + 1.
INSERT INTO sverka.events (bucket, seq, kind, code_id, lifecycle_num, cis)
SELECT $1::smallint, $2::bigint + generate_series(1, cardinality($3::text[])), unnest($3::text[]), unnest($4::integer[]), unnest($5::integer[]), unnest($6::text[]);

-- name: feed_end
-- The number of each bucket's last event.
SELECT bucket, last_seq FROM sverka.buckets;

-- name: feed_offsets_at
-- For each bucket, the offset just before its first stored event at or after the time $1.
SELECT b.bucket, coalesce(first.seq - 1, b.last_seq)
FROM sverka.buckets b
LEFT JOIN LATERAL (SELECT seq FROM sverka.events WHERE bucket = b.bucket AND at >= $1 ORDER BY seq LIMIT 1) first ON true;

-- name: read_events
-- The events of bucket $1 after number $2 and up to number $3, with their old and new states, and their codes' accounts.
-- A state that takes more than $4 bytes on disk comes with its status alone.
SELECT e.seq, e.at, e.kind, e.code_id, greatest(e.lifecycle_num, 1), e.cis, old.status, old.info, new.status, new.info,
       coalesce((SELECT account FROM sverka.current_versions WHERE bucket = $1 AND code_id = e.code_id AND is_current LIMIT 1), '')
FROM sverka.events e
LEFT JOIN LATERAL (
    SELECT status, CASE WHEN stored_bytes <= $4::integer THEN info END AS info FROM {{states}}
    WHERE bucket = $1 AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num - 1 AND e.kind = 'changed'
    LIMIT 1
) old ON true
LEFT JOIN LATERAL (
    SELECT status, CASE WHEN stored_bytes <= $4::integer THEN info END AS info FROM {{states}}
    WHERE bucket = $1 AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num
    LIMIT 1
) new ON true
WHERE e.bucket = $1 AND e.seq > $2 AND e.seq <= $3
ORDER BY e.seq;

-- name: read_field_events
-- The same as read_events at half the cost: the states have only the field whose registry key is $4, and there is no account.
SELECT e.seq, e.at, e.kind, e.code_id, greatest(e.lifecycle_num, 1), e.cis, old.status, old.info, new.status, new.info, ''
FROM sverka.events e
LEFT JOIN LATERAL (
    SELECT status, info FROM {{states $4}}
    WHERE bucket = $1 AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num - 1 AND e.kind = 'changed'
    LIMIT 1
) old ON true
LEFT JOIN LATERAL (
    SELECT status, info FROM {{states $4}}
    WHERE bucket = $1 AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num
    LIMIT 1
) new ON true
WHERE e.bucket = $1 AND e.seq > $2 AND e.seq <= $3
ORDER BY e.seq;

-- name: next_event
-- The first event of bucket $1 after number $2.
SELECT seq, at FROM sverka.events WHERE bucket = $1 AND seq > $2 ORDER BY seq LIMIT 1;

-- name: consumer_offsets
SELECT offsets FROM sverka.consumers;

-- name: needed_offsets
SELECT offsets FROM sverka.consumers UNION ALL SELECT offsets FROM sverka.indexes;

-- name: trim_events
-- Deletes a few of the oldest events of bucket $1, and never leaves a gap. An event expires when it
-- is older than $4, or when it is older than $3 and all readers, whose lowest offset is $2, have read it.
DELETE FROM sverka.events
WHERE bucket = $1 AND seq <= (
    SELECT max(seq) FROM (
        SELECT seq, bool_and(at < $4::timestamptz OR at < $3::timestamptz AND seq <= $2) OVER (ORDER BY seq) AS expired
        FROM (SELECT seq, at FROM sverka.events WHERE bucket = $1 ORDER BY seq LIMIT 200) oldest
    ) marked
    WHERE expired
);
