-- Codes in ERROR. An empty cause matches any.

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
-- $1 is the bucket, $2 the account and $3 the cause.
SELECT account, cis, cause, detail, attempts, failed_at FROM sverka.current_versions
WHERE bucket = $1 AND account = $2 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND $3 IN ('', cause);

-- name: retry_errors
-- An operator's retry resets the attempts. If codes is null, it takes all.
UPDATE sverka.current_versions
SET record_status = 'NEW', priority = 0, scheduled_at = now(),
    attempts = NULL, due_at = NULL, failed_at = NULL, hopeless = NULL, cause = NULL, detail = NULL
WHERE bucket = @bucket AND account = @account AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND @cause IN ('', cause)
  AND (@codes::text[] IS NULL OR cis IN (SELECT unnest(@codes::text[])));

-- name: count_transient_errors
-- The codes of the account $1 that retry_transient_errors would take, if they failed before $2.
SELECT count(*) FROM sverka.current_versions
WHERE account = $1 AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND NOT hopeless AND failed_at < $2;

-- name: retry_transient_errors
-- A daily run retries the codes whose failure may pass. It keeps the attempts, so a code that has used them up gets one more.
UPDATE sverka.current_versions SET record_status = 'NEW', priority = @retry_priority, scheduled_at = @failed_before, due_at = NULL
WHERE bucket = @bucket AND account = @account AND cause IS NOT NULL AND NOT forgotten AND record_status = 'ERROR' AND NOT hopeless AND failed_at < @failed_before;
