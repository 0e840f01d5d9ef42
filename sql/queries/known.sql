-- What sverka knows of codes.

-- name: read_records
-- Reads some codes of one bucket. It locks nothing.
-- A state is left out unless its answer came at states_from or later. With with_bases, a packed answer
-- comes as text that holds its base too. Otherwise it comes as a diff, and its base is read apart.
SELECT v.cis, v.account, v.forgotten OR v.check_only IS TRUE, v.lifecycle_num,
       v.updated_at, coalesce(v.state_hash, 0), coalesce(v.tracked_fields, 0), v.queue_status,
       v.cadence, CASE WHEN v.forgotten THEN 0 ELSE coalesce(v.priority, 0) END, v.scheduled_at,
       coalesce(v.attempts, 0), v.failed_at, coalesce(v.cause, ''), coalesce(v.detail, ''),
       s.first_seen_at, s.status, s.text, s.base_id, s.diff
FROM {{versions}} v
LEFT JOIN LATERAL (
    SELECT first_seen_at, status, base_id,
           CASE WHEN @with_bases THEN info ELSE whole_info END AS text, CASE WHEN NOT @with_bases THEN diff END AS diff
    FROM {{states}}
    WHERE bucket = @bucket AND code_id = v.code_id AND lifecycle_num = v.lifecycle_num AND v.updated_at >= @states_from
    LIMIT 1
) s ON true;

-- name: read_open_discrepancies
-- Those of the codes $1.
SELECT cis, reason, since, accepted_at IS NOT NULL FROM sverka.open_discrepancies WHERE cis = ANY ($1::text[]);

-- name: read_questions
-- The answered questions whose shorter reading is one of $1.
SELECT shorter, longer, account, ref, found, answered_at FROM sverka.readings WHERE shorter = ANY ($1::text[]) AND found IS NOT NULL;

-- name: insert_questions
-- A question is asked again if the registry knew neither reading, or if a place's list now waits for the answer.
INSERT INTO sverka.readings AS r (account, ref, listed, shorter, longer)
SELECT @account::text, @ref::text, @listed::boolean, shorter, longer
FROM unnest(@shorter::text[], @longer::text[]) AS given (shorter, longer)
GROUP BY shorter, longer
ORDER BY shorter, longer
ON CONFLICT (shorter, longer) DO UPDATE
SET found = NULL, attempts = 0, taken_at = NULL, listed = r.listed OR excluded.listed,
    account = CASE WHEN r.listed AND NOT excluded.listed THEN r.account ELSE excluded.account END,
    ref = CASE WHEN excluded.listed THEN excluded.ref ELSE r.ref END
WHERE r.found = '' OR excluded.listed OR r.attempts > 1;

-- name: find_asking_accounts
SELECT DISTINCT account FROM sverka.readings WHERE found IS NULL AND sverka.is_question_due(taken_at, attempts);

-- name: take_questions
-- At most $2 of the account $1.
WITH picked AS MATERIALIZED (
    SELECT ctid FROM sverka.readings
    WHERE account = $1 AND found IS NULL AND sverka.is_question_due(taken_at, attempts)
    LIMIT $2
    FOR UPDATE SKIP LOCKED
)
UPDATE sverka.readings SET taken_at = now(), attempts = attempts + 1 WHERE ctid = ANY (ARRAY(SELECT ctid FROM picked))
RETURNING shorter, longer;

-- name: release_question
UPDATE sverka.readings SET taken_at = NULL, attempts = greatest(attempts - 1, 0) WHERE shorter = $1 AND longer = $2;

-- name: answer_question
-- $3 is the reading that the registry knows, or '' for neither.
UPDATE sverka.readings SET found = $3, answered_at = now() WHERE shorter = $1 AND longer = $2 RETURNING listed;

-- name: drop_longer_reading
-- The longer reading may hold a crypto tail.
WITH dropped AS (DELETE FROM sverka.readings WHERE shorter = $1 AND longer = $2 RETURNING *)
INSERT INTO sverka.readings AS r (shorter, longer, account, ref, listed, found, answered_at)
SELECT shorter, '', account, ref, listed, found, answered_at FROM dropped
ON CONFLICT (shorter, longer) DO UPDATE
SET account = excluded.account, ref = excluded.ref, listed = excluded.listed, answered_at = excluded.answered_at
WHERE excluded.listed OR NOT r.listed;

-- name: delete_old_questions
-- Those that were answered more than $1 ago, and those that were tried for days in vain.
DELETE FROM sverka.readings WHERE CASE WHEN found IS NULL THEN attempts > 12 AND NOT listed ELSE answered_at < now() - $1::interval END
RETURNING shorter, longer, listed AND found = '';
