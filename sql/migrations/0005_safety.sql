-- Whom the stored token belongs to: the tax number that it was asked for, and a hash of the
-- sign-in settings. Both are null for a token from before these columns.
ALTER TABLE sverka.token ADD COLUMN inn text, ADD COLUMN source text;

-- The settings of the last daemon to start, which a single run compares its own with.
CREATE TABLE sverka.daemon_settings (
    key   text PRIMARY KEY,
    value text NOT NULL
);

-- Until then, an operator accepts that known codes change in bulk.
ALTER TABLE sverka.registry ADD COLUMN accept_changes_until timestamptz;

-- Set on a forgotten code while a check waits for its answer. The queues' indexes leave out rows
-- that have `forgotten`, so that column is false until the code is answered or goes to ERROR.
-- Everywhere else the code is still a forgotten one, and its bucket counts it so.
ALTER TABLE sverka.versions ADD COLUMN check_only boolean;

-- The views gain `forgotten`. It is the code's, so all its versions show the same.
CREATE OR REPLACE VIEW sverka.code_history AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END AS record_status,
       s.status,
       nullif(nullif(s.info ->> 'statusEx', ''), 'EMPTY') AS status_ex,
       nullif(nullif(s.info ->> 'ownerInn', ''), 'EMPTY') AS owner_inn,
       nullif(nullif(s.info ->> 'gtin', ''), 'EMPTY')     AS gtin,
       nullif(nullif(s.info ->> 'parent', ''), 'EMPTY')   AS parent,
       s.first_seen_at, v.updated_at, s.info,
       latest.forgotten OR latest.check_only IS TRUE AS forgotten
FROM sverka.codes c
JOIN sverka.current_versions latest ON (latest.bucket, latest.code_id) = (c.bucket, c.id) AND latest.is_current
CROSS JOIN LATERAL (
    SELECT * FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current
    UNION ALL
    SELECT * FROM sverka.past_versions WHERE bucket = c.bucket AND code_id = c.id
) v
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num);

CREATE OR REPLACE VIEW sverka.current_codes AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END AS record_status,
       s.status,
       nullif(nullif(s.info ->> 'statusEx', ''), 'EMPTY') AS status_ex,
       nullif(nullif(s.info ->> 'ownerInn', ''), 'EMPTY') AS owner_inn,
       nullif(nullif(s.info ->> 'gtin', ''), 'EMPTY')     AS gtin,
       nullif(nullif(s.info ->> 'parent', ''), 'EMPTY')   AS parent,
       s.first_seen_at, v.updated_at, s.info,
       v.forgotten OR v.check_only IS TRUE AS forgotten
FROM sverka.codes c
JOIN sverka.current_versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num);

-- A check's options and the settings of its rules, and the worst verdict of a delivery's lines of goods.
-- The column `owner` may now hold several tax numbers, with commas between them.
ALTER TABLE sverka.checks
    ADD COLUMN no_track      boolean NOT NULL DEFAULT false,
    ADD COLUMN open_boxes    boolean NOT NULL DEFAULT false,
    ADD COLUMN policy        jsonb   NOT NULL DEFAULT '{}',
    ADD COLUMN goods_verdict text;
