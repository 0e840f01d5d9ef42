-- name: count_scans
-- Locks check $1 and counts $2 more scans.
UPDATE sverka.checks SET scans = coalesce(scans, 0) + $2 WHERE id = $1 RETURNING scans;

-- name: insert_scans
-- With undo, these take back scans. Each code's lookups have spaces between them.
INSERT INTO sverka.scans (bucket, check_id, number, undo, cis, lookups)
SELECT @bucket::smallint, @check_id::text, @earlier_scans::integer + s.n, @undo::boolean, s.cis, string_to_array(s.lookups, ' ')
FROM unnest(@codes::text[], @lookups::text[]) WITH ORDINALITY s (cis, lookups, n);

-- name: read_scans
-- The scans of check $2 in bucket $1, after number $3.
SELECT cis, undo, lookups FROM sverka.scans WHERE bucket = $1 AND check_id = $2 AND number > $3 ORDER BY number;

-- name: find_scan_lookups
SELECT DISTINCT unnest(lookups) FROM sverka.scans WHERE bucket = $1 AND check_id = $2;

-- name: delete_scans
DELETE FROM sverka.scans WHERE bucket = $1 AND check_id = $2;
