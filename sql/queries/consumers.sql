-- name: lock_consumers
-- This lock is held to set offsets and to trim, so that no consumer is moved to events that are being deleted.
SELECT pg_advisory_xact_lock(x'737665726b61'::bigint + 1);

-- name: read_consumers
-- The parts of the consumer $1, or of all consumers for ''. In this file, $1 is always a consumer's name.
SELECT name, part, parts, part_by, generation, offsets, acked_at, coalesce(reading_until > now(), false), disabled_at
FROM sverka.consumers
WHERE $1 IN ('', name)
ORDER BY name, part;

-- name: read_part
-- The position of a part, and its reader. There is no row if the consumer is now split in another way.
SELECT generation, offsets, coalesce(reader, 0) FROM sverka.consumers WHERE (name, part, parts, part_by) = (@name, @part, @parts, @part_by);

-- name: lock_part
-- The generation $2 identifies the part.
SELECT offsets FROM sverka.consumers WHERE name = $1 AND generation = $2 FOR UPDATE;

-- name: insert_part
-- Creates one part of a consumer.
INSERT INTO sverka.consumers (name, part, parts, part_by, generation, offsets) VALUES (@name, @part, @parts, @part_by, @generation, @offsets);

-- name: move_part
-- Gives a part new offsets. The new generation makes its earlier cursors stale.
UPDATE sverka.consumers SET generation = @generation, offsets = @offsets WHERE name = @name AND part = @part;

-- name: ack_part
-- Sets the offsets $3 on the part whose generation is $2.
UPDATE sverka.consumers SET offsets = $3, acked_at = now() WHERE name = $1 AND generation = $2;

-- name: drop_consumer
DELETE FROM sverka.consumers WHERE name = $1;

-- name: lease_part
-- A reader takes or renews the lease on a part. With a null @lease, it gives the lease up.
UPDATE sverka.consumers SET reader = @reader, reading_until = now() + @lease::interval
WHERE name = @name AND part = @part AND (reader = @reader OR coalesce(reading_until NOT BETWEEN now() AND now() + 2 * @lease::interval, true));

-- name: disable_consumer
UPDATE sverka.consumers SET disabled_at = now() WHERE name = $1;

-- name: enable_consumer
UPDATE sverka.consumers SET disabled_at = NULL WHERE name = $1;

-- name: is_disabled
SELECT EXISTS (SELECT FROM sverka.consumers WHERE name = $1 AND disabled_at IS NOT NULL);

-- name: park_event
-- Keeps a copy of a refused event. One that is parked already gets the new cause.
INSERT INTO sverka.parked_events (consumer, bucket, seq, event, cause) VALUES (@consumer, @bucket, @seq, @event, @cause)
ON CONFLICT (consumer, bucket, seq) DO UPDATE SET cause = excluded.cause, parked_at = now(), replay = false;

-- name: unpark_event
DELETE FROM sverka.parked_events WHERE consumer = $1 AND bucket = $2 AND seq = $3;

-- name: read_parked
SELECT consumer, cause, parked_at, replay, event::json FROM sverka.parked_events
WHERE $1 IN ('', consumer)
ORDER BY consumer, bucket, seq;

-- name: list_replays
SELECT bucket, seq FROM sverka.parked_events WHERE consumer = $1 AND replay ORDER BY bucket, seq;

-- name: read_replay
SELECT event::json FROM sverka.parked_events WHERE consumer = $1 AND bucket = $2 AND seq = $3;

-- name: count_parked
SELECT bucket, count(*) FROM sverka.parked_events WHERE consumer = $1 GROUP BY bucket;

-- name: replay_parked
UPDATE sverka.parked_events SET replay = true WHERE consumer = $1;

-- name: discard_parked
DELETE FROM sverka.parked_events WHERE consumer = $1;
