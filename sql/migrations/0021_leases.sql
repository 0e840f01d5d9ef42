-- A claim no longer writes the codes' rows: the lease alone says what a batch holds. No statement rewrites a large table.

-- No older process can finish its batch after this, and a lease may name codes that have left it.
TRUNCATE sverka.batches;

-- Room for each row's next version within its page. Pages that exist keep the room that they have.
ALTER TABLE sverka.current_versions SET (fillfactor = 45);

-- The first tests in `blocked`, and the zero that is added to `expires_at`, change no value. They show the planner that
-- only a code with a state can pass a filter on these columns. It then filters the states before it joins the rest.
CREATE OR REPLACE VIEW sverka.code_history AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.is_current AND EXISTS (SELECT 1 FROM sverka.batches l WHERE l.bucket = c.bucket AND c.id = ANY (l.code_ids))
            THEN 'PROCESSING' ELSE v.record_status::text END AS record_status,
       s.status,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'statusEx', 1)) AS status_ex,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'ownerInn', 2)) AS owner_inn,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'gtin', 3))     AS gtin,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'parent', 4))   AS parent,
       s.first_seen_at, v.updated_at,
       coalesce(s.whole, sverka.unpack(c.cis, b.keys, b.vals, s.diff)) AS info,
       latest.forgotten OR latest.check_only IS TRUE AS forgotten,
       s.status IS NOT NULL AND s.blocked IS NOT FALSE
           AND coalesce(s.blocked, sverka.is_blocked(s.status, sverka.member(s.whole, b.vals, s.diff, 'ogvs', 5))) AS blocked,
       CASE WHEN s.blocked IS NOT NULL THEN s.expires_at
            ELSE sverka.expires_at(sverka.member(s.whole, b.vals, s.diff, 'expirationDate', 6), sverka.member(s.whole, b.vals, s.diff, 'expirations', 7))
       END + (s.first_seen_at - s.first_seen_at) AS expires_at,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productName', 9))  AS product_name,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productGroup', 8)) AS product_group,
       c.ref, following.first_seen_at AS valid_to, latest.account
FROM sverka.codes c
JOIN sverka.current_versions latest ON (latest.bucket, latest.code_id) = (c.bucket, c.id) AND latest.is_current
CROSS JOIN LATERAL (
    SELECT lifecycle_num, is_current, record_status, updated_at
    FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current
    UNION ALL
    SELECT lifecycle_num, is_current, record_status, updated_at
    FROM sverka.past_versions WHERE bucket = c.bucket AND code_id = c.id
) v
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
LEFT JOIN sverka.states following ON (following.bucket, following.code_id, following.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num + 1)
LEFT JOIN sverka.base_answers b ON b.id = s.base_id;

CREATE OR REPLACE VIEW sverka.current_codes AS
SELECT c.cis, v.lifecycle_num, v.is_current,
       CASE WHEN v.is_current AND EXISTS (SELECT 1 FROM sverka.batches l WHERE l.bucket = c.bucket AND c.id = ANY (l.code_ids))
            THEN 'PROCESSING' ELSE v.record_status::text END AS record_status,
       s.status,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'statusEx', 1)) AS status_ex,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'ownerInn', 2)) AS owner_inn,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'gtin', 3))     AS gtin,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'parent', 4))   AS parent,
       s.first_seen_at, v.updated_at,
       coalesce(s.whole, sverka.unpack(c.cis, b.keys, b.vals, s.diff)) AS info,
       v.forgotten OR v.check_only IS TRUE AS forgotten,
       s.status IS NOT NULL AND s.blocked IS NOT FALSE
           AND coalesce(s.blocked, sverka.is_blocked(s.status, sverka.member(s.whole, b.vals, s.diff, 'ogvs', 5))) AS blocked,
       CASE WHEN s.blocked IS NOT NULL THEN s.expires_at
            ELSE sverka.expires_at(sverka.member(s.whole, b.vals, s.diff, 'expirationDate', 6), sverka.member(s.whole, b.vals, s.diff, 'expirations', 7))
       END + (s.first_seen_at - s.first_seen_at) AS expires_at,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productName', 9))  AS product_name,
       sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productGroup', 8)) AS product_group,
       c.ref, NULL::timestamptz AS valid_to, v.account
FROM sverka.codes c
JOIN sverka.current_versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
LEFT JOIN sverka.base_answers b ON b.id = s.base_id;

ALTER TABLE sverka.versions DROP batch_id;

-- Citus workers check the rights on the tables behind a view, and these two now read `batches`.
DO $$
DECLARE
    reader text;
BEGIN
    FOR reader IN
        SELECT CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_catalog.pg_class, aclexplode(relacl)
        WHERE oid = 'sverka.states'::regclass AND privilege_type = 'SELECT' AND grantee <> relowner
    LOOP
        EXECUTE 'GRANT SELECT ON sverka.batches TO ' || reader;
    END LOOP;
END $$;
