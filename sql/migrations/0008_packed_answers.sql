-- Packed answers, the views' columns for analysts, and what a purge needs. No statement rewrites a table.

-- Every transaction of sverka calls this first, with the version of the schema that it knows.
CREATE FUNCTION sverka.require_schema(known integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM sverka.migrations WHERE version > known) THEN
        RAISE 'the schema is now newer than this sverka (version %): upgrade sverka', known USING ERRCODE = 'SV001';
    END IF;
END $$;

-- One answer about each product. The product's other answers are stored as their differences from it.
-- The format is described in internal/history/packed.
CREATE TABLE sverka.base_answers (
    id       integer PRIMARY KEY,
    keys     text NOT NULL,
    vals     text NOT NULL,
    purge_id bigint -- set while that purge makes sure that no state uses the row
);

-- An answer is either `whole`, or packed into `base_id` and `diff`. The column `info` gets another name, so that
-- a program of the first release fails, and does not take a packed answer for an empty one.
ALTER TABLE sverka.states RENAME COLUMN info TO whole;
ALTER TABLE sverka.states ADD COLUMN base_id integer, ADD COLUMN diff text;

-- When a forgotten code was forgotten. It is null if that was before this migration.
ALTER TABLE sverka.versions ADD COLUMN forgotten_at timestamptz;

-- On Citus, the views below may use the new table only once every worker has a copy.
DO $$ BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
        PERFORM create_reference_table('sverka.base_answers')
        FROM pg_dist_partition WHERE logicalrelid = 'sverka.states'::regclass AND partmethod = 'h';
    END IF;
END $$;

-- Citus workers check the rights on the tables behind a view. Whoever may read `states` may read the new table.
DO $$
DECLARE
    reader text;
BEGIN
    FOR reader IN
        SELECT CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_catalog.pg_class, aclexplode(relacl)
        WHERE oid = 'sverka.states'::regclass AND privilege_type = 'SELECT' AND grantee <> relowner
    LOOP
        EXECUTE 'GRANT SELECT ON sverka.base_answers TO ' || reader;
    END LOOP;
END $$;

-- A packed answer as the registry gave it.
CREATE FUNCTION sverka.unpack(cis text, keys text, vals text, diff text) RETURNS jsonb LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (
    SELECT ('{' || string_agg('"' || key || '":' || CASE
        WHEN value = '*' THEN to_json(cis)::text
        WHEN starts_with(value, '@') THEN to_char(
            timestamp 'epoch' + ('x0' || lpad(substr(value, 2), 15, '0'))::bit(64)::bigint * interval '1 ms', '\"YYYY-MM-DD"T"HH24:MI:SS.MS"Z"\"')
        ELSE value END, ',') || '}')::jsonb
    FROM (
        SELECT key, coalesce(nullif(own, ''), base) AS value
        FROM (
            SELECT unnest('{statusEx, ownerInn, gtin, parent, ogvs, expirationDate, expirations, productGroup, productName, status, child,
                            withdrawReason, markWithdraw, partialSaleInfo, isMultipleSales, isTracking, generalPackageType, packageType,
                            ownerName, requestedCis, cis}'::text[] || string_to_array(keys, chr(31))) AS key,
                   unnest(string_to_array(vals, chr(31))) AS base,
                   unnest(string_to_array(diff, chr(31))) AS own
        ) slots
    ) members
    WHERE value <> '' AND value <> '-'
);

-- The JSON text of a key of a packed answer. `slot` is the key's place in the list of keys in `unpack`.
CREATE FUNCTION sverka.slot(vals text, diff text, slot integer) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN nullif(nullif(coalesce(nullif(split_part(diff, chr(31), slot), ''), split_part(vals, chr(31), slot)), ''), '-');

-- The value of a key of an answer, whole or packed.
CREATE FUNCTION sverka.member(whole jsonb, vals text, diff text, key text, slot integer) RETURNS jsonb LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN diff IS NULL THEN whole -> key ELSE sverka.slot(vals, diff, slot)::jsonb END;

-- The text of a value, or null for the registry's ways to say that there is none.
CREATE FUNCTION sverka.text_of(value jsonb) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN nullif(nullif(value #>> '{}', ''), 'EMPTY');

-- Whether `ogvs` names an authority. It may be a list, a lone value, or any form of nothing.
CREATE FUNCTION sverka.is_blocked(status text, ogvs jsonb) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (status <> 'NOT_FOUND' AND ogvs @? '$[*] ? (@.type() == "number" || @.type() == "string" && @ != "" && @ != "EMPTY")') IS TRUE;

-- A date of the registry, which is in UTC unless it names a zone. It is null, and no error, for any other text.
-- It is not in SQL, because such a function is planned anew each time that another one calls it.
CREATE FUNCTION sverka.time_of(value jsonb) RETURNS timestamptz LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    iso text := btrim(value #>> '{}');
BEGIN
    IF iso ~ '^2[0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][.][0-9]{3}Z$' THEN
        RETURN iso::timestamptz; -- the usual case
    END IF;
    iso := regexp_replace(iso, '^([0-9]{1,2})[.]([0-9]{1,2})[.]([0-9]{4})', E'\\3-\\2-\\1');
    RETURN CASE
        WHEN iso !~ '^(?!0000)[0-9]{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[1-3][0-9])([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?(Z|[+-](0[0-9]|1[0-5])(:[0-5][0-9])?)?)?)?$' THEN NULL
        WHEN jsonb_path_exists(to_jsonb(substring(iso FROM '^[0-9-]+')), '$.datetime("YYYY-MM-DD")', silent => true) IS NOT TRUE THEN NULL
        WHEN iso ~ ':.*[Z+-]' THEN iso::timestamptz
        ELSE iso::timestamp AT TIME ZONE 'UTC' END;
END $$;

-- The latest of the dates in `expirations`.
CREATE FUNCTION sverka.last_time_of(expirations jsonb) RETURNS timestamptz LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT max(sverka.time_of(coalesce(item -> 'expirationStorageDate', item))) FROM jsonb_path_query(expirations, '$[*]') AS item);

-- When a check begins to call the goods expired: at `expirationDate`, or once every date in `expirations` has passed.
CREATE FUNCTION sverka.expires_at(expiration_date jsonb, expirations jsonb) RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE
RETURN least(sverka.time_of(nullif(expiration_date, 'null')), sverka.last_time_of(expirations));

-- Each LEFT JOIN is on a key, so the planner drops it from a query that names none of its columns.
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
       c.ref, following.first_seen_at AS valid_to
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
       c.ref, NULL::timestamptz AS valid_to
FROM sverka.codes c
JOIN sverka.current_versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
LEFT JOIN sverka.base_answers b ON b.id = s.base_id;

-- Public. Its body is text, so that it follows the view when that gains a column.
CREATE FUNCTION sverka.codes_at(moment timestamptz) RETURNS SETOF sverka.code_history LANGUAGE sql STABLE PARALLEL SAFE
AS 'SELECT * FROM sverka.code_history WHERE first_seen_at <= moment AND (valid_to IS NULL OR valid_to > moment)';
