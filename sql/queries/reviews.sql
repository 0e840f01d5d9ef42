-- The queue of reviews.

-- name: insert_review
-- $1 is the bucket, $2 the row's id, and $3 its time, or null for now. $4 are codes, and $5 places that were loaded.
INSERT INTO sverka.reviews (bucket, id, at, background, codes, loaded) VALUES ($1, $2, coalesce($3::timestamptz, now()), false, coalesce($4::text[], '{}'), $5);

-- name: delete_background_reviews
DELETE FROM sverka.reviews WHERE background;

-- name: insert_background_reviews
-- Queues all codes of the bucket $1, a thousand to a row.
INSERT INTO sverka.reviews (bucket, id, at, background, codes)
SELECT bucket, bucket::integer << 22 | code_id / 1000, 'epoch', true, array_agg(cis)
FROM sverka.current_versions WHERE bucket = $1 AND is_current
GROUP BY bucket, code_id / 1000;

-- name: peek_reviews
-- The first rows, of the background if $1.
SELECT at, id, cardinality(codes) FROM sverka.reviews WHERE background = $1 ORDER BY background, at, id LIMIT 1000;

-- name: take_reviews
-- The rows from the one at $2 and $3, to the one at $4 and $5.
DELETE FROM sverka.reviews WHERE background = $1 AND (at, id) >= ($2::timestamptz, $3::integer) AND (at, id) <= ($4::timestamptz, $5::integer)
RETURNING codes, loaded;
