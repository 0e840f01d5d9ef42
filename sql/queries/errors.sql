-- Codes in ERROR. An empty cause matches any.

-- name: buckets_with_errors
SELECT bucket FROM sverka.buckets WHERE errors > 0;

-- name: group_errors
-- $1 is the cause.
SELECT cause, count(*), bool_and(hopeless), min(failed_at), max(failed_at), min(attempts), max(attempts), min(cis), min(detail)
FROM sverka.current_versions
WHERE cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND $1 IN ('', cause)
GROUP BY cause;

-- name: list_errors
-- $2 is the cause.
SELECT cis, cause, detail, attempts, failed_at FROM sverka.current_versions
WHERE bucket = $1 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND $2 IN ('', cause);

-- name: retry_errors
-- An operator's retry resets the attempts. $2 is the cause, and $3 are the codes, or null for all.
UPDATE sverka.current_versions
SET record_status = 'NEW', priority = 0, scheduled_at = now(),
    attempts = NULL, due_at = NULL, failed_at = NULL, hopeless = NULL, cause = NULL, detail = NULL
WHERE bucket = $1 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND $2 IN ('', cause)
  AND ($3::text[] IS NULL OR cis IN (SELECT unnest($3::text[])));

-- name: count_transient_errors
SELECT count(*) FROM sverka.current_versions
WHERE cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND NOT hopeless AND failed_at < $1;

-- name: retry_transient_errors
-- A daily run retries the codes that failed before $2, with the retry priority $3. It keeps
-- the attempts, so a code that has used them up gets one more.
UPDATE sverka.current_versions SET record_status = 'NEW', priority = $3, scheduled_at = $2, due_at = NULL
WHERE bucket = $1 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND NOT hopeless AND failed_at < $2;
