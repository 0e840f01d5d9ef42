-- What sverka knows of codes.

-- name: read_records
-- Reads some codes of one bucket: first their ids, and then their versions in the order of those. It locks nothing.
-- A state is left out unless its answer came at states_from or later. With with_bases, a packed answer
-- comes as text that holds its base too. Otherwise it comes as a diff, and its base is read apart.
SELECT v.cis, v.account, v.forgotten OR v.check_only IS TRUE, v.lifecycle_num,
       v.updated_at, coalesce(v.state_hash, 0), coalesce(v.tracked_fields, 0),
       CASE WHEN v.batch_id IS NULL THEN v.record_status::text ELSE 'PROCESSING' END,
       v.cadence, coalesce(v.priority, 0::smallint), v.scheduled_at,
       coalesce(v.attempts, 0), v.failed_at, coalesce(v.cause, ''), coalesce(v.detail, ''),
       s.first_seen_at, s.status, s.text, s.base_id, s.diff
FROM sverka.current_versions v
LEFT JOIN LATERAL (
    SELECT first_seen_at, status, base_id,
           CASE WHEN @with_bases THEN info ELSE whole_info END AS text, CASE WHEN NOT @with_bases THEN diff END AS diff
    FROM {{states}}
    WHERE bucket = @bucket AND code_id = v.code_id AND lifecycle_num = v.lifecycle_num AND v.updated_at >= @states_from
    LIMIT 1
) s ON true
WHERE v.bucket = @bucket AND v.is_current
  AND v.code_id = ANY (ARRAY(SELECT id FROM sverka.codes WHERE bucket = @bucket AND cis = ANY (@codes::text[])));

-- name: read_questions
-- The answered questions whose shorter reading is one of $1.
SELECT shorter, longer, found, answered_at FROM sverka.readings WHERE shorter = ANY ($1::text[]) AND found IS NOT NULL;

-- name: insert_questions
-- Asks in the name of account $1 about the readings $2 and $3. If the registry knew neither before, it is asked again.
INSERT INTO sverka.readings (account, shorter, longer)
SELECT $1::text, shorter, longer FROM unnest($2::text[], $3::text[]) AS given (shorter, longer)
GROUP BY shorter, longer
ORDER BY shorter, longer
ON CONFLICT (shorter, longer) DO UPDATE SET found = NULL, account = excluded.account WHERE readings.found = '';
