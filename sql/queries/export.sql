-- name: export_codes
-- The rows of the view code_history. It differs from the view only in `info`: a packed
-- answer comes as the text that packed.Cut takes, because the program unpacks it ten times faster.
-- Each parameter is a filter, and null matches any row.
-- The program puts the columns that it needs in place of the first star. For current versions alone, it removes
-- the line with the union: if a parameter made that line empty, Citus would refuse the join.
SELECT * FROM (
    SELECT c.cis, v.lifecycle_num, v.is_current,
           CASE WHEN v.is_current AND EXISTS (SELECT 1 FROM sverka.batches l WHERE l.bucket = c.bucket AND c.id = ANY (l.code_ids))
                THEN 'PROCESSING' ELSE v.record_status::text END AS record_status,
           s.status,
           sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'statusEx', 1)) AS status_ex,
           sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'ownerInn', 2)) AS owner_inn,
           sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'gtin', 3))     AS gtin,
           sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'parent', 4))   AS parent,
           s.first_seen_at, v.updated_at,
           coalesce(s.whole::text, chr(30) || b.keys || chr(30) || b.vals || chr(30) || s.diff) AS info,
           latest.forgotten OR latest.check_only IS TRUE AS forgotten,
           sverka.is_blocked(s.status, sverka.member(s.whole, b.vals, s.diff, 'ogvs', 5)) AS blocked,
           sverka.expires_at(sverka.member(s.whole, b.vals, s.diff, 'expirationDate', 6), sverka.member(s.whole, b.vals, s.diff, 'expirations', 7)) AS expires_at,
           sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productName', 9))  AS product_name,
           sverka.text_of(sverka.member(s.whole, b.vals, s.diff, 'productGroup', 8)) AS product_group,
           c.ref, following.first_seen_at AS valid_to, latest.account
    FROM sverka.codes c
    JOIN sverka.current_versions latest ON (latest.bucket, latest.code_id) = (c.bucket, c.id) AND latest.is_current
    CROSS JOIN LATERAL (
        SELECT * FROM sverka.current_versions WHERE bucket = c.bucket AND code_id = c.id AND is_current
        UNION ALL SELECT * FROM sverka.past_versions WHERE bucket = c.bucket AND code_id = c.id
    ) v
    LEFT JOIN sverka.states s ON (s.bucket, s.code_id, s.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num)
    LEFT JOIN sverka.states following ON (following.bucket, following.code_id, following.lifecycle_num) = (c.bucket, c.id, v.lifecycle_num + 1)
    LEFT JOIN sverka.base_answers b ON b.id = s.base_id
) history
WHERE (@statuses::text[] IS NULL OR status = ANY (@statuses))
  AND (@owners::text[] IS NULL OR owner_inn = ANY (@owners))
  AND (@gtins::text[] IS NULL OR gtin = ANY (@gtins))
  AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
  AND (@since::timestamptz IS NULL OR first_seen_at >= @since)
  AND (@until::timestamptz IS NULL OR first_seen_at < @until)
  AND (@at::timestamptz IS NULL OR first_seen_at <= @at AND (valid_to IS NULL OR valid_to > @at));
