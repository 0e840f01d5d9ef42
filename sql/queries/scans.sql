-- name: count_scans
-- Locks check $1 and counts $2 more scans.
UPDATE sverka.checks SET scans = coalesce(scans, 0) + $2 WHERE id = $1 RETURNING scans;

-- name: insert_scans
INSERT INTO sverka.scans (bucket, check_id, number, cis, undo, inquiry, asked_again, scan_id, scanned_by, set_aside)
SELECT @bucket::smallint, @check_id::text, @earlier_scans::integer + s.n, s.cis, s.undo, s.inquiry, s.asked_again, s.id, s.actor, s.aside
FROM unnest(@codes::text[], @undo::boolean[], @inquiries::text[], @asked_again::boolean[],
            @scan_ids::text[], @scanned_by::text[], @set_aside::boolean[])
     WITH ORDINALITY s (cis, undo, inquiry, asked_again, id, actor, aside, n);

-- name: read_scans
-- The scans of check $2 in bucket $1, after number $3.
SELECT cis, undo, inquiry, asked_again, scan_id, scanned_by, set_aside
FROM sverka.scans WHERE bucket = $1 AND check_id = $2 AND number > $3 ORDER BY number;

-- name: delete_scans
DELETE FROM sverka.scans WHERE bucket = $1 AND check_id = $2;

-- name: find_similar_checks
-- The finished checks that have scans or were opened for scanning, and that may be of the same document as check $1.
-- A list is in the journal only once it has moved, so one is looked for among the newest checks.
SELECT id FROM sverka.checks
WHERE id = ANY (ARRAY(
        SELECT other.id FROM sverka.checked_documents own JOIN sverka.checked_documents other USING (identity) WHERE own.id = $1
        UNION ALL
        SELECT id FROM (SELECT id, goods IS NULL AS is_list, lines FROM sverka.checks ORDER BY created_at DESC LIMIT 1000) newest
        WHERE is_list AND lines = $2))
  AND id <> $1 AND parent IS NULL AND ended_at IS NOT NULL AND (scans IS NOT NULL OR side ?| '{receiving,from}')
ORDER BY scans DESC NULLS LAST, ended_at
LIMIT 10;
