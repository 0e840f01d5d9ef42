-- The places and their lists. $1 is the bucket, where there is one. Whoever writes them holds lock_stock.

-- name: lock_stock
-- The transaction also gets an id, by which a frozen one is found and ended. The number is "stock" in ASCII.
SELECT pg_advisory_xact_lock(495873192811), pg_current_xact_id();

-- name: read_places
SELECT name, account, listed, loaded_at FROM sverka.places;

-- name: has_places
-- Whether the account $1 keeps stock.
SELECT EXISTS (SELECT FROM sverka.places WHERE account = $1);

-- name: save_place
-- Creates a place, or adds to its count of codes. If loaded_at is set, it is the time of the last load.
INSERT INTO sverka.places AS p (name, account, listed, loaded_at) VALUES (@name, @account, @gain, @loaded_at)
ON CONFLICT (name, account) DO UPDATE
SET listed = p.listed + excluded.listed, loaded_at = coalesce(excluded.loaded_at, p.loaded_at);

-- name: delete_place
DELETE FROM sverka.places WHERE name = $1 AND account = $2;

-- name: read_listed
-- The codes that are listed in places with the names $2. The order leaves the planner only the index by place.
SELECT cis, place, account FROM sverka.listed WHERE place = ANY ($2::text[]) AND bucket = $1 ORDER BY place;

-- name: sample_listed
-- At most $3 codes of the place $1 of the account $2. A bucket is a hash, so they are a fair sample.
SELECT cis FROM sverka.listed WHERE place = $1 AND account = $2 ORDER BY place, bucket LIMIT $3;

-- name: find_listed
-- The places of the codes $2.
SELECT l.cis, l.place, l.account
FROM unnest($2::text[]) AS given (cis),
LATERAL (SELECT cis, place, account FROM sverka.listed WHERE cis = given.cis AND bucket = $1 LIMIT 1) l;

-- name: insert_listed
INSERT INTO sverka.listed (bucket, cis, place, account, since, document, put_by)
SELECT @bucket::smallint, cis, place, account, since, nullif(document, ''), nullif(put_by, '')
FROM unnest(@codes::text[], @places::text[], @accounts::text[], @since::timestamptz[], @documents::text[], @put_by::text[])
     AS given (cis, place, account, since, document, put_by);

-- name: assign_listed
-- Gives the codes of one place to another, and keeps their times.
UPDATE sverka.listed SET place = @to_place, account = @to_account, put_by = NULL
WHERE place = @place AND bucket = @bucket AND account = @account
RETURNING cis;

-- name: delete_listed
DELETE FROM sverka.listed WHERE cis = ANY ($2::text[]) AND bucket = $1;

-- name: locate_codes
-- Each way in which one of the codes $1 is in a place, with its distance from the place's list.
-- As in the view stock, a code is not with its box before it has left its last place.
SELECT cis, place, account, since, '', 0, coalesce(put_by, ''), coalesce(document, '') FROM sverka.listed WHERE cis = ANY ($1::text[])
UNION ALL
SELECT cis, place, account, greatest(since, (SELECT max(until) FROM sverka.stays s WHERE (s.bucket, s.cis) = (c.bucket, c.cis))),
       box, distance, coalesce(put_by, ''), coalesce(document, '')
FROM sverka.contents c WHERE cis = ANY ($1::text[]);

-- name: find_inside
-- What the boxes $1 hold in stock.
SELECT cis, box FROM sverka.contents WHERE box = ANY ($1::text[]);

-- name: find_around
-- The boxes in stock that hold the codes $1, with their places.
SELECT cis, box, place, account FROM sverka.contents WHERE cis = ANY ($1::text[]);

-- name: find_by_starts
-- The codes in stock that start with one of $1, and in lower case are one of $2. No code has a tilde.
SELECT l.cis, l.place, l.account, true
FROM unnest($1::text[]) AS given (start) JOIN sverka.listed l ON l.cis >= start AND l.cis < start || '~'
WHERE lower(l.cis) IN (SELECT unnest($2::text[]))
UNION ALL
SELECT c.cis, c.place, c.account, false
FROM unnest($1::text[]) AS given (start) JOIN sverka.contents c ON c.cis >= start AND c.cis < start || '~'
WHERE lower(c.cis) IN (SELECT unnest($2::text[]));
