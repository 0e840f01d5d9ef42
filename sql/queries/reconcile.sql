-- Reviewing codes. Whoever writes these tables holds lock_reviewer, so a statement may name codes of all buckets.

-- name: has_reviews
-- Whether reviews are wanted, whether changes queue them, and the time. A shipment is a change of the stock even if there is no place.
SELECT CASE WHEN enabled THEN true ELSE EXISTS (SELECT 1 FROM sverka.places) OR EXISTS (SELECT 1 FROM sverka.stock_changes)
                                     OR EXISTS (SELECT 1 FROM sverka.balances WHERE taken_at IS NOT NULL) END,
       enabled, now()
FROM sverka.reviewer;

-- name: enable_reviewer
UPDATE sverka.reviewer SET enabled = true;

-- name: lock_reviewer
SELECT 1 FROM sverka.reviewer FOR UPDATE;

-- name: read_reviewer
-- Also the leader's settings, the accounts that have stock and those that have a balance, and whether the last sweep lies in the future.
SELECT (SELECT settings ->> 'review' FROM sverka.leader), (SELECT coalesce(settings -> 'recheck', '{}') FROM sverka.leader),
       ARRAY(SELECT DISTINCT account FROM sverka.places WHERE listed > 0), scope,
       ARRAY(SELECT DISTINCT account FROM sverka.balances WHERE taken_at IS NOT NULL),
       overdue_codes, coalesce(swept_at > clock_timestamp(), false)
FROM sverka.reviewer;

-- name: read_cadences
-- The setting recheck.every, as the codes follow it.
SELECT every FROM sverka.buckets WHERE bucket = 0;

-- name: find_overdue_codes
-- The codes of one account and cadence whose answers are too old, or from the future. A code that
-- has an answer and waits in the queue has one of the priorities.
SELECT v.cis
FROM sverka.counters c,
LATERAL (
    (SELECT cis FROM sverka.current_versions
     WHERE bucket = c.bucket AND account = @account AND is_current AND record_status = 'PROCESSED' AND NOT forgotten
       AND cadence = @cadence AND updated_at <= @too_old
     ORDER BY updated_at LIMIT @limit)
    UNION ALL
    (SELECT cis FROM sverka.current_versions
     WHERE bucket = c.bucket AND account = @account AND is_current AND record_status = 'PROCESSED' AND NOT forgotten
       AND cadence = @cadence AND updated_at > @future
     ORDER BY updated_at LIMIT @limit)
    UNION ALL
    (SELECT cis FROM sverka.current_versions
     WHERE c.waiting > 0 AND bucket = c.bucket AND account = @account AND record_status = 'NEW' AND NOT forgotten
       AND priority = @retry_priority AND cadence = @cadence AND (updated_at <= @too_old OR updated_at > @future)
     ORDER BY scheduled_at LIMIT @limit)
    UNION ALL
    (SELECT cis FROM sverka.current_versions
     WHERE c.waiting > 0 AND bucket = c.bucket AND account = @account AND record_status = 'NEW' AND NOT forgotten
       AND priority = @urgent_priority AND cadence = @cadence AND (updated_at <= @too_old OR updated_at > @future)
     ORDER BY scheduled_at LIMIT @limit)
) v
WHERE c.account = @account
LIMIT @limit;

-- name: save_overdue
UPDATE sverka.reviewer SET overdue_codes = coalesce($1::text[], '{}'), outages = coalesce($2::text[], '{}'), swept_at = now();

-- name: save_reviewer
UPDATE sverka.reviewer SET scope = $1;

-- name: find_due_codes
-- At most $2 codes whose time for a review came by $1.
SELECT cis FROM sverka.review_times WHERE at <= $1 ORDER BY at LIMIT $2;

-- name: find_discrepant_codes
-- The codes in places with the names $1 that have one of the reasons $2.
SELECT cis FROM sverka.open_discrepancies WHERE place = ANY ($1::text[]) AND reason = ANY ($2::text[]);

-- name: read_earlier_states
-- All states of the codes $1, in no order.
SELECT c.cis, s.lifecycle_num, s.first_seen_at, coalesce(s.updated_at, s.first_seen_at), s.status, s.info
FROM sverka.codes c,
LATERAL (
    SELECT lifecycle_num, first_seen_at, status, info,
           (SELECT updated_at FROM sverka.past_versions
            WHERE (bucket, code_id, lifecycle_num) = (states.bucket, states.code_id, states.lifecycle_num))
    FROM {{states}}
    WHERE bucket = c.bucket AND code_id = c.id
    OFFSET 0
) s
WHERE c.cis = ANY ($1::text[]);

-- name: read_load_times
SELECT name, account, loaded_at FROM sverka.places WHERE name = ANY ($1::text[]) AND loaded_at IS NOT NULL;

-- name: read_contents
SELECT cis, box, place, account, since, distance, coalesce(put_by, ''), coalesce(document, '') FROM sverka.contents WHERE box = ANY ($1::text[]);

-- name: delete_contents
DELETE FROM sverka.contents WHERE box = ANY ($1::text[]);

-- name: insert_contents
INSERT INTO sverka.contents (bucket, cis, box, place, account, since, distance, put_by, document)
SELECT bucket, cis, box, place, account, since, distance, nullif(put_by, ''), nullif(document, '')
FROM unnest(@buckets::smallint[], @codes::text[], @boxes::text[], @places::text[], @accounts::text[],
            @since::timestamptz[], @distances::smallint[], @put_by::text[], @documents::text[])
     AS given (bucket, cis, box, place, account, since, distance, put_by, document);

-- name: read_review_times
SELECT cis, at FROM sverka.review_times WHERE cis = ANY ($1::text[]);

-- name: delete_review_times
DELETE FROM sverka.review_times WHERE cis = ANY ($1::text[]);

-- name: insert_review_times
INSERT INTO sverka.review_times (bucket, cis, at) SELECT * FROM unnest($1::smallint[], $2::text[], $3::timestamptz[]);

-- name: read_own_discrepancies
-- Those of the codes $1.
SELECT cis, place, box, reason, alarm, since, status, owner_inn, gtin, product, product_group, expires_at, was, document, account,
       accepted_at, accepted_by, note, accepted_until, lifecycle_num
FROM sverka.open_discrepancies WHERE cis = ANY ($1::text[]);

-- name: close_discrepancies
-- Copies the discrepancies of the codes $1 with the reasons $2 to the journal, as closed at $3.
INSERT INTO sverka.closed_discrepancies
SELECT *, $3::timestamptz FROM sverka.open_discrepancies
WHERE cis = ANY ($1::text[]) AND (cis, reason) IN (SELECT * FROM unnest($1::text[], $2::text[]));

-- name: delete_discrepancies
DELETE FROM sverka.open_discrepancies WHERE cis = ANY ($1::text[]);

-- name: insert_discrepancies
-- Each element of @was has its reasons with spaces between them.
INSERT INTO sverka.open_discrepancies (
    was, bucket, cis, place, box, reason, alarm, since, status, owner_inn, gtin, product, product_group, expires_at, document, account,
    accepted_at, accepted_by, note, accepted_until, lifecycle_num)
SELECT string_to_array(nullif(was, ''), ' '),
       bucket, cis, place, box, reason, alarm, since, status, owner_inn, gtin, product, product_group, expires_at, document, account,
       accepted_at, accepted_by, note, accepted_until, lifecycle_num
FROM unnest(
    @was::text[], @buckets::smallint[], @codes::text[], @places::text[], @boxes::text[], @reasons::text[], @alarms::boolean[],
    @since::timestamptz[], @statuses::text[], @owner_inns::text[], @gtins::text[], @products::text[], @product_groups::text[],
    @expires_at::timestamptz[], @documents::text[], @accounts::text[],
    @accepted_at::timestamptz[], @accepted_by::text[], @notes::text[], @accepted_until::timestamptz[], @lifecycle_nums::integer[]
) AS given (
    was, bucket, cis, place, box, reason, alarm, since, status, owner_inn, gtin, product, product_group, expires_at, document, account,
    accepted_at, accepted_by, note, accepted_until, lifecycle_num);
