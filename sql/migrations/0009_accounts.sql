-- Accounts. All that exists becomes the account `default`. No statement rewrites a large table.

-- A row for each account that a process has worked for.
CREATE TABLE sverka.accounts (
    name text COLLATE "C" PRIMARY KEY,

    -- The circuit breaker.
    down_since timestamptz,
    cause      text,
    strikes    integer NOT NULL DEFAULT 0, -- failures since a batch was last answered
    probe_at   timestamptz,
    prober     bigint,                     -- the node whose probe is under way

    -- After a 429, request slots are this many times further apart for a while.
    slowdown   integer NOT NULL DEFAULT 1,
    slow_until timestamptz,

    -- Until then, an operator accepts that known codes turn NOT_FOUND, or change, in bulk.
    accept_not_found_until timestamptz,
    accept_changes_until   timestamptz
);

INSERT INTO sverka.accounts
SELECT 'default', down_since, cause, strikes, probe_at, prober, slowdown, slow_until, accept_not_found_until, accept_changes_until
FROM sverka.registry;

ALTER TABLE sverka.registry
    DROP down_since, DROP cause, DROP strikes, DROP probe_at, DROP prober, DROP slowdown, DROP slow_until,
    DROP accept_not_found_until, DROP accept_changes_until;

ALTER TABLE sverka.token DROP singleton, ADD account text COLLATE "C" PRIMARY KEY DEFAULT 'default';
ALTER TABLE sverka.quota DROP singleton, ADD account text COLLATE "C" PRIMARY KEY DEFAULT 'default';
ALTER TABLE sverka.pauses DROP CONSTRAINT pauses_pkey, ADD account text COLLATE "C" DEFAULT 'default', ADD PRIMARY KEY (account, lane);

-- Each account has its own daily runs, of which one is open at a time.
DROP INDEX sverka.runs_open;
ALTER TABLE sverka.runs
    DROP CONSTRAINT runs_scheduled_for_key, ADD account text COLLATE "C" NOT NULL DEFAULT 'default', ADD UNIQUE (account, scheduled_for);
CREATE UNIQUE INDEX runs_open ON sverka.runs (account) WHERE ended_at IS NULL;
CREATE INDEX runs_latest ON sverka.runs (account, id);

-- A node's limit and load are now by account: see control.NodeAccount. The last two columns are the result of its last reload.
ALTER TABLE sverka.nodes
    DROP requests_per_second, DROP idle_share, DROP quota_share, DROP api_share, DROP database_share,
    DROP sent_per_second, DROP codes_per_second, DROP rechecks_per_second, DROP latency_seconds,
    ADD accounts jsonb NOT NULL DEFAULT '{}', ADD reload_error text NOT NULL DEFAULT '', ADD needs_restart text[];

-- The counters of `buckets`, by account. Only a transaction that holds the bucket's lock changes them.
CREATE TABLE sverka.counters (
    -- Codes by state. A claimed code stays counted where it was.
    waiting   bigint NOT NULL,
    processed bigint NOT NULL,
    errors    bigint NOT NULL,
    forgotten bigint NOT NULL,

    -- Running totals: of all tries, and of the recheck lane's outcomes.
    tries           bigint NOT NULL,
    recheck_checked bigint NOT NULL,
    recheck_changed bigint NOT NULL,
    recheck_failed  bigint NOT NULL,

    bucket  smallint NOT NULL,
    account text COLLATE "C" NOT NULL,
    PRIMARY KEY (account, bucket)
) WITH (fillfactor = 20);

INSERT INTO sverka.counters
SELECT waiting, processed, errors, forgotten, tries, recheck_checked, recheck_changed, recheck_failed, bucket, 'default' FROM sverka.buckets;

ALTER TABLE sverka.buckets
    DROP waiting, DROP processed, DROP errors, DROP forgotten, DROP tries, DROP recheck_checked, DROP recheck_changed, DROP recheck_failed;

-- Whose token asks about the code. Only the current version's value counts, so a new past version gets none.
ALTER TABLE sverka.versions ADD COLUMN account text COLLATE "C" DEFAULT 'default';
ALTER TABLE sverka.versions ALTER COLUMN account DROP DEFAULT;

ALTER TABLE sverka.batches ADD COLUMN account text COLLATE "C" NOT NULL DEFAULT 'default';

-- The account that gets a check's new codes, and whose keys may read the check.
ALTER TABLE sverka.checks ADD account text COLLATE "C" NOT NULL DEFAULT 'default';

ALTER TABLE sverka.inbox ADD account text;
ALTER TABLE sverka.inbox_rejected ADD account text;

-- The accounts that a key is limited to, or null.
ALTER TABLE sverka.api_keys ADD accounts text[];

-- The views gain `account`. It is the code's, so all its versions show the same.
CREATE OR REPLACE VIEW sverka.code_history AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END AS record_status,
       s.status,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'statusEx', 1)) AS status_ex,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'ownerInn', 2)) AS owner_inn,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'gtin', 3))     AS gtin,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'parent', 4))   AS parent,
       s.first_seen_at, v.updated_at,
       coalesce(s.whole, sverka.unpack(c.cis, b.keys, b.vals, s.diff)) AS info,
       latest.forgotten OR latest.check_only IS TRUE AS forgotten,
       sverka.is_blocked(s.status, sverka.member(s.whole, b.vals, s.diff, 'ogvs', 5)) AS blocked,
       sverka.expires_at(sverka.member(s.whole, b.vals, s.diff, 'expirationDate', 6), sverka.member(s.whole, b.vals, s.diff, 'expirations', 7)) AS expires_at,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productName', 9))  AS product_name,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productGroup', 8)) AS product_group,
       c.ref, following.first_seen_at AS valid_to, latest.account
FROM sverka.codes c
JOIN sverka.current_versions latest ON (latest.bucket, latest.code_id) = (c.bucket, c.id) AND latest.is_current
CROSS JOIN LATERAL (
    SELECT * FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current
    UNION ALL
    SELECT * FROM sverka.past_versions WHERE bucket = c.bucket AND code_id = c.id
) v
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
LEFT JOIN sverka.states following ON (following.bucket, following.code_id, following.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num + 1)
LEFT JOIN sverka.base_answers b ON b.id = s.base_id;

CREATE OR REPLACE VIEW sverka.current_codes AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END AS record_status,
       s.status,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'statusEx', 1)) AS status_ex,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'ownerInn', 2)) AS owner_inn,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'gtin', 3))     AS gtin,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'parent', 4))   AS parent,
       s.first_seen_at, v.updated_at,
       coalesce(s.whole, sverka.unpack(c.cis, b.keys, b.vals, s.diff)) AS info,
       v.forgotten OR v.check_only IS TRUE AS forgotten,
       sverka.is_blocked(s.status, sverka.member(s.whole, b.vals, s.diff, 'ogvs', 5)) AS blocked,
       sverka.expires_at(sverka.member(s.whole, b.vals, s.diff, 'expirationDate', 6), sverka.member(s.whole, b.vals, s.diff, 'expirations', 7)) AS expires_at,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productName', 9))  AS product_name,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productGroup', 8)) AS product_group,
       c.ref, NULL::timestamptz AS valid_to, v.account
FROM sverka.codes c
JOIN sverka.current_versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
LEFT JOIN sverka.base_answers b ON b.id = s.base_id;
