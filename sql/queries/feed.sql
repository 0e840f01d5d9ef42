-- name: insert_events
-- Adds events to a bucket, numbered from @last_seq + 1.
INSERT INTO sverka.events (bucket, seq, kind, code_id, lifecycle_num, cis, no_parent)
SELECT @bucket::smallint, @last_seq::bigint + generate_series(1, cardinality(@kinds::text[])),
       unnest(@kinds::text[]), unnest(@code_ids::integer[]), unnest(@lifecycle_nums::integer[]), unnest(@codes::text[]),
       unnest(@no_parent::boolean[]);

-- name: feed_end
-- The number of each bucket's last event.
SELECT bucket, last_seq FROM sverka.buckets;

-- name: feed_offsets_at
-- For each bucket, the offset just before its first stored event at or after the time $1.
SELECT b.bucket, coalesce(first.seq - 1, b.last_seq)
FROM sverka.buckets b
LEFT JOIN LATERAL (SELECT seq FROM sverka.events WHERE bucket = b.bucket AND at >= $1 ORDER BY seq LIMIT 1) first ON true;

-- name: read_events
-- A bucket's events with numbers in (@after, @up_to], with their old and new states, and their codes' accounts.
-- A state that takes more than @max_state_bytes on disk comes with its status alone.
SELECT e.seq, e.at, e.kind, e.code_id, greatest(e.lifecycle_num, 1), e.cis, old.status, old.info, new.status, new.info,
       coalesce((SELECT account FROM sverka.current_versions WHERE bucket = @bucket AND code_id = e.code_id AND is_current LIMIT 1), '')
FROM sverka.events e
LEFT JOIN LATERAL (
    SELECT status, CASE WHEN stored_bytes <= @max_state_bytes::integer THEN info END AS info FROM {{states}}
    WHERE bucket = @bucket AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num - 1 AND e.kind = 'changed'
    LIMIT 1
) old ON true
LEFT JOIN LATERAL (
    SELECT status, CASE WHEN stored_bytes <= @max_state_bytes::integer THEN info END AS info FROM {{states}}
    WHERE bucket = @bucket AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num
    LIMIT 1
) new ON true
WHERE e.bucket = @bucket AND e.seq > @after AND e.seq <= @up_to
ORDER BY e.seq;

-- name: read_field_events
-- The same as read_events at half the cost: there is no account, and the states have only the field
-- whose key in the registry's answer is @key. For the key parent, it leaves out the first states that have
-- none, but not the events at either end: those show that no event is missing, and where the next read begins.
SELECT e.seq, e.at, e.kind, e.code_id, greatest(e.lifecycle_num, 1), e.cis, old.status, old.info, new.status, new.info, ''
FROM sverka.events e
LEFT JOIN LATERAL (
    SELECT status, info FROM {{states @key}}
    WHERE bucket = @bucket AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num - 1 AND e.kind = 'changed'
    LIMIT 1
) old ON true
LEFT JOIN LATERAL (
    SELECT status, info FROM {{states @key}}
    WHERE bucket = @bucket AND code_id = e.code_id AND lifecycle_num = e.lifecycle_num
    LIMIT 1
) new ON true
WHERE e.bucket = @bucket AND e.seq > @after AND e.seq <= @up_to
  AND (NOT e.no_parent OR @key::text <> 'parent' OR e.seq IN (@after + 1, @up_to))
ORDER BY e.seq;

-- name: next_event
-- The first event of bucket $1 after number $2.
SELECT seq, at FROM sverka.events WHERE bucket = $1 AND seq > $2 ORDER BY seq LIMIT 1;

-- name: consumer_offsets
SELECT offsets FROM sverka.consumers;

-- name: needed_offsets
SELECT offsets FROM sverka.consumers UNION ALL SELECT offsets FROM sverka.indexes;

-- name: trim_events
-- Deletes a few of a bucket's oldest events, and never leaves a gap. An event expires when it is older than
-- @keep_unread_from, or when it is older than @keep_read_from and all readers have read it.
DELETE FROM sverka.events
WHERE bucket = @bucket AND seq <= (
    SELECT max(seq) FROM (
        SELECT seq,
               bool_and(at < @keep_unread_from::timestamptz OR at < @keep_read_from::timestamptz AND seq <= @read_up_to)
                   OVER (ORDER BY seq) AS expired
        FROM (SELECT seq, at FROM sverka.events WHERE bucket = @bucket ORDER BY seq LIMIT 200) oldest
    ) marked
    WHERE expired
);
