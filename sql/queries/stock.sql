-- The places and their lists. $1 is the bucket, where there is one. Whoever writes them holds lock_stock.

-- name: lock_stock
-- The transaction also gets an id, by which a frozen one is found and ended. The number is "stock" in ASCII.
SELECT pg_advisory_xact_lock(495873192811), pg_current_xact_id();

-- name: read_places
SELECT name, listed, loaded_at, accounts FROM sverka.places ORDER BY name;

-- name: save_place
-- Creates a place, or adds to its count of codes and to its accounts. With @loaded, it also notes the time of the load.
INSERT INTO sverka.places AS p (name, listed, accounts, loaded_at) VALUES (@name, @gain, @accounts, CASE WHEN @loaded THEN now() END)
ON CONFLICT (name) DO UPDATE
SET listed = p.listed + excluded.listed, loaded_at = coalesce(excluded.loaded_at, p.loaded_at),
    accounts = ARRAY(SELECT DISTINCT unnest(p.accounts || excluded.accounts));

-- name: delete_empty_places
DELETE FROM sverka.places WHERE listed = 0;

-- name: read_listed
-- The codes that are listed in the places $2. The order leaves the planner only the index by place.
SELECT cis, place FROM sverka.listed WHERE place = ANY ($2::text[]) AND bucket = $1 ORDER BY place;

-- name: find_listed
-- The places of the codes $2.
SELECT l.cis, l.place
FROM unnest($2::text[]) AS given (cis),
LATERAL (SELECT cis, place FROM sverka.listed WHERE cis = given.cis AND bucket = $1 LIMIT 1) l;

-- name: put_listed
-- Puts each code in its place, and takes it out of any other.
INSERT INTO sverka.listed (bucket, cis, place, since)
SELECT @bucket::smallint, cis, place, @since::timestamptz FROM unnest(@codes::text[], @places::text[]) AS given (cis, place)
ON CONFLICT (cis, bucket) DO UPDATE SET place = excluded.place, since = excluded.since;

-- name: delete_listed
DELETE FROM sverka.listed WHERE cis = ANY ($2::text[]) AND bucket = $1;

-- name: locate_codes
-- Each way in which one of the codes $1 is in a place, with its distance from the place's list.
SELECT cis, place, since, '', 0 FROM sverka.listed WHERE cis = ANY ($1::text[])
UNION ALL
SELECT cis, place, since, box, distance FROM sverka.contents WHERE cis = ANY ($1::text[]);

-- name: find_by_starts
-- The codes in stock that start with one of $1, and in lower case are one of $2. No code has a tilde.
SELECT l.cis, l.place, true
FROM unnest($1::text[]) AS given (start) JOIN sverka.listed l ON l.cis >= start AND l.cis < start || '~'
WHERE lower(l.cis) IN (SELECT unnest($2::text[]))
UNION ALL
SELECT c.cis, c.place, false
FROM unnest($1::text[]) AS given (start) JOIN sverka.contents c ON c.cis >= start AND c.cis < start || '~'
WHERE lower(c.cis) IN (SELECT unnest($2::text[]));
