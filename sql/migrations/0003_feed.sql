-- The change feed, and the global indexes that are kept up from it.

-- An event is numbered by its bucket's counter, under the bucket's lock. So events commit
-- in the order of their numbers, and a reader that has seen one has missed none before it.
-- It names a version; the states before and after are read from `states`.
CREATE TABLE sverka.events (
    seq           bigint      NOT NULL,
    at            timestamptz NOT NULL DEFAULT now(),
    code_id       integer     NOT NULL,
    lifecycle_num integer     NOT NULL, -- 0 for a code that had no state yet
    bucket        smallint    NOT NULL,
    kind          text        NOT NULL,
    cis           text COLLATE "C" NOT NULL,
    PRIMARY KEY (bucket, seq)
) WITH (autovacuum_vacuum_scale_factor = 0.02);

-- A small copy of an answer, with what events and verdicts are made of.
CREATE FUNCTION sverka.tracked(info jsonb) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN jsonb_build_object(
    'statusEx', info -> 'statusEx', 'ownerInn', info -> 'ownerInn', 'ogvs', info -> 'ogvs',
    'parent', info -> 'parent', 'child', info -> 'child', 'expirationDate', info -> 'expirationDate',
    'withdrawReason', info -> 'withdrawReason', 'markWithdraw', info -> 'markWithdraw', 'gtin', info -> 'gtin',
    'sverkaImported', info -> 'sverkaImported'
)::text;

-- A row for each part of a consumer.
CREATE TABLE sverka.consumers (
    name          text     NOT NULL,
    part          integer  NOT NULL,
    parts         integer  NOT NULL,
    part_by       text     NOT NULL, -- a field, or '' for the bucket
    generation    bigint   NOT NULL, -- changes when the offsets are set, which voids older cursors
    offsets       bigint[] NOT NULL, -- per bucket, the last event acknowledged; -1 for another part's
    acked_at      timestamptz,
    reader        bigint,            -- who is reading, under a lease
    reading_until timestamptz,
    PRIMARY KEY (name, part)
);

-- Events that a webhook's receiver refused. They are whole copies, so they outlive the feed's trimming.
CREATE TABLE sverka.parked_events (
    consumer  text     NOT NULL,
    bucket    smallint NOT NULL,
    seq       bigint   NOT NULL,
    event     text     NOT NULL,
    cause     text     NOT NULL,
    parked_at timestamptz NOT NULL DEFAULT now(),
    replay    boolean  NOT NULL DEFAULT false,
    PRIMARY KEY (consumer, bucket, seq)
);

-- An index is named after its field. One that is made anew gets another id, and so starts empty.
CREATE TABLE sverka.indexes (
    id      integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name    text NOT NULL UNIQUE,
    offsets bigint[] NOT NULL
);

INSERT INTO sverka.indexes (name, offsets) VALUES ('parent', array_fill(0, ARRAY[256]));

-- How far an index's build has come. A finished one has no row.
CREATE TABLE sverka.index_builds (
    index_id integer PRIMARY KEY,
    bucket   smallint NOT NULL DEFAULT 0,
    code_id  integer  NOT NULL DEFAULT 0,
    done     bigint   NOT NULL DEFAULT 0
);

-- Codes whose states changed with no event: by an import, or by the first answer after one.
CREATE TABLE sverka.index_backlog (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bucket   smallint  NOT NULL,
    code_ids integer[] NOT NULL,
    formers  integer[] NOT NULL -- the version that each had before, or 0
);

-- Dropped indexes whose entries have yet to be deleted.
CREATE TABLE sverka.dropped_indexes (id integer PRIMARY KEY);

-- A row per value and code, in the bucket of the value. The value is kept as its hash:
-- that bounds the entry's size, and every hit is confirmed against the code's state anyway.
CREATE TABLE sverka.index_entries (
    value_hash bigint   NOT NULL,
    code       bigint   NOT NULL, -- its bucket in the upper half, its id in the lower
    seq        bigint   NOT NULL, -- of the event in the code's bucket that last wrote the entry
    index_id   integer  NOT NULL,
    bucket     smallint NOT NULL,
    removed_at timestamptz,       -- a tombstone, which keeps a late insert from bringing the entry back
    PRIMARY KEY (bucket, index_id, value_hash, code)
);

-- The tombstones to sweep.
CREATE INDEX index_entries_removed ON sverka.index_entries (bucket, removed_at) WHERE removed_at IS NOT NULL;
