-- In a transaction of its own.
--
-- Converts what the first release left in its own forms, so that no statement has to know them. The updates
-- block no reader, and a row's page has room for its new version. The statements that lock a table come last.

UPDATE sverka.current_versions SET tracked_fields = 9
WHERE tracked_fields = 13 AND state_hash IS NOT NULL AND full_hash_num IS DISTINCT FROM lifecycle_num;

-- A claim now writes only batch_id. The views show such a row as PROCESSING, until its batch is rescued.
UPDATE sverka.current_versions SET record_status = 'NEW' WHERE record_status = 'PROCESSING';

-- These codes were forgotten at some time before the migration that added the column.
DO $$ BEGIN
    EXECUTE format(
        'UPDATE sverka.current_versions SET forgotten_at = %L WHERE forgotten_at IS NULL AND (forgotten OR check_only)',
        (SELECT applied_at FROM sverka.migrations WHERE version = 8));
END $$;

-- A request's digest is now made in another way, and an old one cannot be converted. A request that is repeated
-- across the upgrade thus makes a new check, where it would otherwise be refused as another request.
UPDATE sverka.checks SET idempotency_key = NULL, digest = NULL WHERE idempotency_key IS NOT NULL;

-- The view shows the same. It only names the columns that it reads, so that another can be dropped.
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
    SELECT lifecycle_num, is_current, batch_id, record_status, updated_at
    FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current
    UNION ALL
    SELECT lifecycle_num, is_current, batch_id, record_status, updated_at
    FROM sverka.past_versions WHERE bucket = c.bucket AND code_id = c.id
) v
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
LEFT JOIN sverka.states following ON (following.bucket, following.code_id, following.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num + 1)
LEFT JOIN sverka.base_answers b ON b.id = s.base_id;

ALTER TABLE sverka.versions DROP COLUMN full_hash_num;
