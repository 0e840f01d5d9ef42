-- Codes in ERROR. An empty cause matches any. A statement about one bucket has it in $1, and the account in $2.

-- name: buckets_with_errors
-- $1 are the accounts, or null for all.
SELECT bucket, account FROM sverka.counters WHERE errors > 0 AND ($1::text[] IS NULL OR account = ANY ($1));

-- name: group_errors
-- $1 is the cause, and $2 are the accounts, or null for all.
SELECT account, cause, count(*), bool_and(hopeless), min(failed_at), max(failed_at), min(attempts), max(attempts), min(cis), min(detail)
FROM sverka.current_versions
WHERE cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND $1 IN ('', cause) AND ($2::text[] IS NULL OR account = ANY ($2))
GROUP BY account, cause;

-- name: list_errors
-- $3 is the cause.
SELECT account, cis, cause, detail, attempts, failed_at FROM sverka.current_versions
WHERE bucket = $1 AND account = $2 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND $3 IN ('', cause);

-- name: retry_errors
-- An operator's retry resets the attempts. $3 is the cause, and $4 are the codes, or null for all.
UPDATE sverka.current_versions
SET record_status = 'NEW', priority = 0, scheduled_at = now(),
    attempts = NULL, due_at = NULL, failed_at = NULL, hopeless = NULL, cause = NULL, detail = NULL
WHERE bucket = $1 AND account = $2 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND $3 IN ('', cause)
  AND ($4::text[] IS NULL OR cis IN (SELECT unnest($4::text[])));

-- name: count_transient_errors
-- The codes of the account $1 that retry_transient_errors would take, if they failed before $2.
SELECT count(*) FROM sverka.current_versions
WHERE account = $1 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND NOT hopeless AND failed_at < $2;

-- name: retry_transient_errors
-- A daily run retries the codes that failed before $3, with the retry priority $4. It keeps
-- the attempts, so a code that has used them up gets one more.
UPDATE sverka.current_versions SET record_status = 'NEW', priority = $4, scheduled_at = $3, due_at = NULL
WHERE bucket = $1 AND account = $2 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND NOT hopeless AND failed_at < $3;
