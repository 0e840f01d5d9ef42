-- Values that are stored once, so that readers need not work them out. No statement rewrites a table.

-- The lines of a long check that have verdicts, while its pages do not show them yet.
ALTER TABLE sverka.checks ADD judged integer NOT NULL DEFAULT 0;

-- See feed.NewEvent.
ALTER TABLE sverka.events ADD no_parent boolean NOT NULL DEFAULT false;

-- Where blocked is null, both are read from the answer: it is stored whole, or from before this migration.
ALTER TABLE sverka.states ADD expires_at timestamptz, ADD blocked boolean;

-- Without this, the planner takes most of these pairs for repeats, and joins all codes to their versions one by one.
CREATE STATISTICS sverka.codes_by_id (ndistinct) ON bucket, id FROM sverka.codes;
ANALYZE sverka.codes;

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
       coalesce(s.blocked, sverka.is_blocked(s.status, sverka.member(s.whole, b.vals, s.diff, 'ogvs', 5))) AS blocked,
       CASE WHEN s.blocked IS NOT NULL THEN s.expires_at
            ELSE sverka.expires_at(sverka.member(s.whole, b.vals, s.diff, 'expirationDate', 6), sverka.member(s.whole, b.vals, s.diff, 'expirations', 7))
       END AS expires_at,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productName', 9))  AS product_name,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productGroup', 8)) AS product_group,
       c.ref, following.first_seen_at AS valid_to, latest.account
FROM sverka.codes c
JOIN sverka.current_versions latest ON (latest.bucket, latest.code_id) = (c.bucket, c.id) AND latest.is_current
CROSS JOIN LATERAL (
    SELECT lifecycle_num, is_current, batch_id, record_status, updated_at
    FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current
    UNION ALL
    SELECT lifecycle_num, is_current, batch_id, record_status, updated_at
    FROM sverka.past_versions WHERE bucket = c.bucket AND code_id = c.id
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
       coalesce(s.blocked, sverka.is_blocked(s.status, sverka.member(s.whole, b.vals, s.diff, 'ogvs', 5))) AS blocked,
       CASE WHEN s.blocked IS NOT NULL THEN s.expires_at
            ELSE sverka.expires_at(sverka.member(s.whole, b.vals, s.diff, 'expirationDate', 6), sverka.member(s.whole, b.vals, s.diff, 'expirations', 7))
       END AS expires_at,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productName', 9))  AS product_name,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productGroup', 8)) AS product_group,
       c.ref, NULL::timestamptz AS valid_to, v.account
FROM sverka.codes c
JOIN sverka.current_versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
LEFT JOIN sverka.base_answers b ON b.id = s.base_id;
