-- The codes and their history. Every table here is split by `bucket`, 0 to 255,
-- a hash of the code that the program computes.

-- A transaction that changes a bucket's rows locks its row here first, and takes
-- buckets in ascending order. That one rule prevents deadlocks and keeps the
-- counts exact. Only the claim skips it, as it never waits.
CREATE TABLE sverka.buckets (
    bucket       smallint PRIMARY KEY,
    last_code_id integer NOT NULL DEFAULT 0,
    last_seq     bigint  NOT NULL DEFAULT 0, -- the number of its last event

    -- Codes by state. A claimed code stays counted where it was.
    waiting   bigint NOT NULL DEFAULT 0,
    processed bigint NOT NULL DEFAULT 0,
    errors    bigint NOT NULL DEFAULT 0,
    forgotten bigint NOT NULL DEFAULT 0,

    -- Running totals: of all tries, and of the recheck lane's outcomes.
    tries           bigint NOT NULL DEFAULT 0,
    recheck_checked bigint NOT NULL DEFAULT 0,
    recheck_changed bigint NOT NULL DEFAULT 0,
    recheck_failed  bigint NOT NULL DEFAULT 0,

    -- The `recheck.every` that this bucket's rows follow, and the cadences it yields.
    every    jsonb      NOT NULL DEFAULT '{}',
    cadences smallint[] NOT NULL DEFAULT '{1}'
) WITH (fillfactor = 20);

INSERT INTO sverka.buckets (bucket) SELECT generate_series(0, 255);

-- Identity, written once. The key starts with `cis` because users search by it alone.
CREATE TABLE sverka.codes (
    added_at timestamptz NOT NULL DEFAULT now(),
    id       integer  NOT NULL, -- counts up within the bucket
    bucket   smallint NOT NULL,
    cis      text COLLATE "C" NOT NULL,
    ref      text,
    PRIMARY KEY (cis, bucket)
);

CREATE TYPE sverka.record_status AS ENUM ('NEW', 'PROCESSING', 'PROCESSED', 'ERROR');

-- A row per version. Each check rewrites the current one twice, so it is narrow: the
-- columns that matter only in the on-demand queue are null outside it, and those that
-- every check changes come last, which lets the WAL leave out all before them.
CREATE TABLE sverka.versions (
    bucket        smallint NOT NULL,
    cadence       smallint NOT NULL DEFAULT 1, -- days between checks; 0 is never
    code_id       integer  NOT NULL,
    record_status sverka.record_status NOT NULL,
    lifecycle_num integer  NOT NULL DEFAULT 1,
    state_hash    bigint,                      -- of the tracked fields; null before the first answer, 2 if imported
    is_current    boolean  NOT NULL DEFAULT true,
    forgotten     boolean  NOT NULL DEFAULT false,
    cis           text COLLATE "C" NOT NULL,   -- a copy, which spares the claim a join
    updated_at    timestamptz,                 -- the claim of the last check that saw this state

    -- Set while the code is in a batch; every write of that batch requires it. The claim of
    -- a re-check sets nothing else: with no indexed column changed, PostgreSQL writes no
    -- index entry, which halves its cost. The views show such a row as PROCESSING.
    batch_id bigint,

    scheduled_at timestamptz,
    priority     smallint,    -- 0 to 255, or -1 for a retry of the recheck lane
    attempts     smallint,
    hopeless     boolean,     -- the failure cannot pass by itself
    due_at       timestamptz, -- when a failing code first fell due
    failed_at    timestamptz,
    cause        text,
    detail       text
) PARTITION BY LIST (is_current);

-- The daily run rewrites and vacuums this half alone, however long the other grows.
-- Statements name it directly, as a ctid means nothing across both.
CREATE TABLE sverka.current_versions PARTITION OF sverka.versions FOR VALUES IN (true) WITH (
    -- Room for a row's claim and its finish within its page. With less, rows move out on
    -- every run: the table doubles, and a run takes a tenth longer.
    fillfactor = 30,
    autovacuum_vacuum_scale_factor = 0.05,
    autovacuum_vacuum_cost_delay = 0
);

CREATE TABLE sverka.past_versions PARTITION OF sverka.versions (PRIMARY KEY (bucket, code_id, lifecycle_num)) FOR VALUES IN (false);

-- One current version per code, and the way to it.
CREATE UNIQUE INDEX versions_current ON sverka.current_versions (bucket, code_id) WHERE is_current;

-- Without a primary key, a publication of all tables would otherwise refuse updates.
ALTER TABLE sverka.current_versions REPLICA IDENTITY FULL;

-- The re-check queue. Within a cadence the due rows come first, so a claim walks past none.
CREATE INDEX versions_recheck ON sverka.current_versions (bucket, cadence, updated_at)
    WHERE is_current AND record_status = 'PROCESSED' AND NOT forgotten;

-- The on-demand queue.
CREATE INDEX versions_waiting ON sverka.current_versions (bucket, priority DESC, scheduled_at)
    WHERE record_status = 'NEW' AND NOT forgotten;

-- The few codes that wait for a retry or lie in ERROR.
CREATE INDEX versions_failing ON sverka.current_versions (bucket) WHERE cause IS NOT NULL AND NOT forgotten;

-- The registry's answer for one version, written once.
CREATE TABLE sverka.states (
    first_seen_at timestamptz NOT NULL,
    code_id       integer  NOT NULL,
    lifecycle_num integer  NOT NULL,
    bucket        smallint NOT NULL,
    status        text     NOT NULL,
    info          jsonb,
    PRIMARY KEY (bucket, code_id, lifecycle_num)
);

-- A day's changes, for the report. First answers, which are most, stay out of it.
CREATE INDEX states_changes ON sverka.states (bucket, first_seen_at) WHERE lifecycle_num > 1;

-- The lease: a row per claimed batch and bucket.
CREATE TABLE sverka.batches (
    id           bigint      NOT NULL,
    expires_at   timestamptz NOT NULL,
    scheduled_at timestamptz,          -- the earliest among its codes of the new lane
    bucket       smallint    NOT NULL,
    recheck      boolean     NOT NULL, -- it holds codes of the recheck lane
    code_ids     integer[]   NOT NULL, -- so that a rescue needs no index on versions.batch_id
    PRIMARY KEY (bucket, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);

-- A thousand ids fit a page; compressing them would only cost time.
ALTER TABLE sverka.batches ALTER COLUMN code_ids SET STORAGE PLAIN;

-- The public views. Each half of the history has its own index, hence the union. It is
-- lateral, as Citus would otherwise gather both halves whole before it filters them.
CREATE VIEW sverka.code_history AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END AS record_status,
       s.status,
       nullif(nullif(s.info ->> 'statusEx', ''), 'EMPTY') AS status_ex,
       nullif(nullif(s.info ->> 'ownerInn', ''), 'EMPTY') AS owner_inn,
       nullif(nullif(s.info ->> 'gtin', ''), 'EMPTY')     AS gtin,
       nullif(nullif(s.info ->> 'parent', ''), 'EMPTY')   AS parent,
       s.first_seen_at, v.updated_at, s.info
FROM sverka.codes c
CROSS JOIN LATERAL (
    SELECT * FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current
    UNION ALL
    SELECT * FROM sverka.past_versions WHERE bucket = c.bucket AND code_id = c.id
) v
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num);

CREATE VIEW sverka.current_codes AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END AS record_status,
       s.status,
       nullif(nullif(s.info ->> 'statusEx', ''), 'EMPTY') AS status_ex,
       nullif(nullif(s.info ->> 'ownerInn', ''), 'EMPTY') AS owner_inn,
       nullif(nullif(s.info ->> 'gtin', ''), 'EMPTY')     AS gtin,
       nullif(nullif(s.info ->> 'parent', ''), 'EMPTY')   AS parent,
       s.first_seen_at, v.updated_at, s.info
FROM sverka.codes c
JOIN sverka.current_versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num);
