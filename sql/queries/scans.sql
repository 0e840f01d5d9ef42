-- name: count_scans
-- Locks check $1 and counts $2 more scans.
UPDATE sverka.checks SET scans = coalesce(scans, 0) + $2 WHERE id = $1 RETURNING scans;

-- name: insert_scans
INSERT INTO sverka.scans (bucket, check_id, number, cis, undo, inquiry, asked_again)
SELECT @bucket::smallint, @check_id::text, @earlier_scans::integer + s.n, s.cis, s.undo, s.inquiry, s.asked_again
FROM unnest(@codes::text[], @undo::boolean[], @inquiries::text[], @asked_again::boolean[])
     WITH ORDINALITY s (cis, undo, inquiry, asked_again, n);

-- name: read_scans
-- The scans of check $2 in bucket $1, after number $3.
SELECT cis, undo, inquiry, asked_again FROM sverka.scans WHERE bucket = $1 AND check_id = $2 AND number > $3 ORDER BY number;

-- name: delete_scans
DELETE FROM sverka.scans WHERE bucket = $1 AND check_id = $2;
