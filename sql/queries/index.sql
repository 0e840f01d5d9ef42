-- name: read_indexes
-- The index named $1, or all indexes for '', with the progress of its build and the size of the backlog's start.
SELECT i.id, i.name, i.offsets, b.done,
       (SELECT coalesce(sum(cardinality(code_ids)), 0) FROM (SELECT code_ids FROM sverka.index_backlog ORDER BY id LIMIT 20) first)
FROM sverka.indexes i LEFT JOIN sverka.index_builds b ON b.index_id = i.id
WHERE $1 IN ('', i.name)
ORDER BY i.id;

-- name: add_index
-- Adds the index named $1, which reads the feed from the offsets $2.
INSERT INTO sverka.indexes (name, offsets) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id;

-- name: begin_build
-- Here and below, up to end_build, $1 is the index's id.
INSERT INTO sverka.index_builds (index_id) VALUES ($1);

-- name: drop_index
WITH dropped AS (DELETE FROM sverka.indexes WHERE id = $1 RETURNING id)
INSERT INTO sverka.dropped_indexes SELECT id FROM dropped;

-- name: lock_index
SELECT offsets FROM sverka.indexes WHERE id = $1 FOR UPDATE;

-- name: advance_index
UPDATE sverka.indexes SET offsets = $2 WHERE id = $1;

-- name: lock_build
SELECT bucket, code_id FROM sverka.index_builds WHERE index_id = $1 FOR UPDATE;

-- name: advance_build
-- Saves where a build continues, and counts the codes that it has just covered.
UPDATE sverka.index_builds SET bucket = @bucket, code_id = @after_id, done = done + @codes WHERE index_id = @index_id;

-- name: end_build
DELETE FROM sverka.index_builds WHERE index_id = $1;

-- name: scan_states
-- The current states of up to $3 codes of bucket $1 after the code id $2, and the last event that they reflect.
SELECT v.code_id, v.cis, v.account, s.status, s.info, (SELECT last_seq FROM sverka.buckets WHERE bucket = $1)
FROM (
    SELECT code_id, lifecycle_num, cis, account FROM sverka.current_versions
    WHERE bucket = $1 AND is_current AND code_id > $2
    ORDER BY code_id
    LIMIT $3
) v
LEFT JOIN LATERAL (
    SELECT status, info FROM {{states indexable}}
    WHERE bucket = $1 AND code_id = v.code_id AND lifecycle_num = v.lifecycle_num
    LIMIT 1
) s ON true;

-- name: read_states
-- The same as scan_states, for the code ids $2 of bucket $1.
SELECT v.code_id, v.cis, v.account, s.status, s.info, (SELECT last_seq FROM sverka.buckets WHERE bucket = $1)
FROM unnest($2::integer[]) AS given (code_id),
LATERAL (SELECT code_id, lifecycle_num, cis, account FROM sverka.current_versions WHERE bucket = $1 AND code_id = given.code_id AND is_current LIMIT 1) v,
LATERAL (
    SELECT status, info FROM {{states indexable}}
    WHERE bucket = $1 AND code_id = v.code_id AND lifecycle_num = v.lifecycle_num
    LIMIT 1
) s;

-- name: insert_backlog
-- Adds the code ids $2 of bucket $1, and the numbers $3 of their previous versions.
INSERT INTO sverka.index_backlog (bucket, code_ids, formers) VALUES ($1, $2, $3);

-- name: take_backlog
DELETE FROM sverka.index_backlog WHERE id = ANY (ARRAY(SELECT id FROM sverka.index_backlog ORDER BY id LIMIT 8 FOR UPDATE))
RETURNING bucket, code_ids, formers;

-- name: lock_indexes
SELECT id, name FROM sverka.indexes ORDER BY id FOR UPDATE;

-- name: drop_backlog
DELETE FROM sverka.index_backlog WHERE NOT EXISTS (SELECT FROM sverka.indexes);

-- name: read_previous_states
-- The states of the code ids $2 of bucket $1 at the version numbers $3, in the columns of read_states.
SELECT given.code_id, '', '', s.status, s.info, 0
FROM unnest($2::integer[], $3::integer[]) AS given (code_id, lifecycle_num),
LATERAL (
    SELECT status, info FROM {{states indexable}}
    WHERE bucket = $1 AND code_id = given.code_id AND lifecycle_num = given.lifecycle_num AND given.lifecycle_num > 0
    LIMIT 1
) s;

-- name: write_entries
-- Writes entries of an index, in their order. An entry that a later event has written stays as it is.
INSERT INTO sverka.index_entries AS entry (bucket, index_id, value_hash, code, seq, removed_at)
SELECT bucket, @index_id::integer, value_hash, code, seq, CASE WHEN removed THEN @now::timestamptz END
FROM unnest(@buckets::smallint[], @value_hashes::bigint[], @codes::bigint[], @seqs::bigint[], @removed::boolean[])
    AS given (bucket, value_hash, code, seq, removed)
ON CONFLICT (bucket, index_id, value_hash, code) DO UPDATE SET seq = excluded.seq, removed_at = excluded.removed_at
WHERE entry.seq < excluded.seq;

-- name: correct_entries
-- The same as write_entries, but it also overwrites an entry of the same event.
-- They are two statements because Citus allows no parameter after ON CONFLICT.
INSERT INTO sverka.index_entries AS entry (bucket, index_id, value_hash, code, seq, removed_at)
SELECT bucket, @index_id::integer, value_hash, code, seq, CASE WHEN removed THEN @now::timestamptz END
FROM unnest(@buckets::smallint[], @value_hashes::bigint[], @codes::bigint[], @seqs::bigint[], @removed::boolean[])
    AS given (bucket, value_hash, code, seq, removed)
ON CONFLICT (bucket, index_id, value_hash, code) DO UPDATE SET seq = excluded.seq, removed_at = excluded.removed_at
WHERE entry.seq < excluded.seq OR entry.seq = excluded.seq AND (entry.removed_at IS NULL) <> (excluded.removed_at IS NULL);

-- name: find_entries
-- An index's next entries that have the hash of a value.
SELECT value_hash, code FROM sverka.index_entries
WHERE bucket = @bucket AND index_id = @index_id AND value_hash = @value_hash AND code > @after_code AND removed_at IS NULL
ORDER BY code
LIMIT @limit;

-- name: scan_entries
-- An index's next entries in a bucket, in the order of their keys.
SELECT value_hash, code FROM sverka.index_entries
WHERE bucket = @bucket AND index_id = @index_id
  AND (bucket, index_id, value_hash, code) > (@bucket, @index_id, @after_hash, @after_code) AND removed_at IS NULL
ORDER BY value_hash, code
LIMIT @limit;

-- name: probe_entries
-- Those of the given pairs of value hashes and codes that an index has in a bucket.
SELECT e.value_hash, e.code
FROM unnest(@value_hashes::bigint[], @codes::bigint[]) AS given (value_hash, code),
LATERAL (
    SELECT value_hash, code, removed_at FROM sverka.index_entries
    WHERE bucket = @bucket AND index_id = @index_id AND value_hash = given.value_hash AND code = given.code
    LIMIT 1
) e
WHERE e.removed_at IS NULL;

-- name: count_entries
-- Statistics of index $2 in bucket $1.
SELECT coalesce(sum(codes), 0)::bigint, coalesce(sum(tombstones), 0)::bigint,
       count(*) FILTER (WHERE codes = 1), count(*) FILTER (WHERE codes BETWEEN 2 AND 10),
       count(*) FILTER (WHERE codes BETWEEN 11 AND 100), count(*) FILTER (WHERE codes > 100)
FROM (
    SELECT count(*) - count(removed_at) AS codes, count(removed_at) AS tombstones FROM sverka.index_entries
    WHERE bucket = $1 AND index_id = $2
    GROUP BY value_hash
) per_value;

-- name: entries_size
SELECT pg_total_relation_size('sverka.index_entries');

-- name: lock_tombstones
-- Some entries of bucket $1 that were removed longer ago than $2.
SELECT ctid FROM sverka.index_entries
WHERE bucket = $1 AND removed_at < now() - $2::interval
ORDER BY removed_at
LIMIT 200
FOR UPDATE SKIP LOCKED;

-- name: read_dropped
SELECT id FROM sverka.dropped_indexes;

-- name: lock_dropped_entries
-- Some entries of the dropped index $2 in bucket $1.
SELECT ctid FROM sverka.index_entries WHERE bucket = $1 AND index_id = $2 ORDER BY value_hash LIMIT 200 FOR UPDATE;

-- name: delete_entries
-- Deletes rows of a bucket by their ctids. If Citus has moved the shard, other rows have those ctids.
-- So a row must still be an old tombstone, or belong to one of the dropped indexes.
DELETE FROM sverka.index_entries
WHERE bucket = @bucket AND ctid = ANY (@ctids::tid[])
  AND (removed_at < now() - @tombstone_lifetime::interval OR index_id = ANY (@dropped::integer[]));

-- name: delete_dropped
-- Forgets the dropped index $1, whose entries are all deleted.
DELETE FROM sverka.dropped_indexes WHERE id = $1;
