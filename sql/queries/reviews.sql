-- The queue of reviews.

-- name: insert_review
-- If at is null, the review is queued now. loaded are the places that were loaded.
INSERT INTO sverka.reviews (bucket, id, at, background, codes, loaded)
VALUES (@bucket, @id, coalesce(@at::timestamptz, now()), false, coalesce(@codes::text[], '{}'), @loaded);

-- name: delete_background_reviews
DELETE FROM sverka.reviews WHERE background;

-- name: insert_background_reviews
-- Queues all codes of the bucket $1, a thousand to a row. It leaves out those that wait for a review anyway.
INSERT INTO sverka.reviews (bucket, id, at, background, codes)
SELECT bucket, bucket::integer << 22 | code_id / 1000, 'epoch', true, array_agg(cis)
FROM sverka.current_versions WHERE bucket = $1 AND is_current
  AND cis NOT IN (SELECT unnest(codes) FROM sverka.reviews WHERE bucket = $1 AND NOT background)
GROUP BY bucket, code_id / 1000;

-- name: peek_reviews
-- The first rows, of the background if $1.
SELECT at, id, cardinality(codes) FROM sverka.reviews WHERE background = $1 ORDER BY background, at, id LIMIT 1000;

-- name: take_reviews
-- Takes the rows from the first to the last, with both ends.
DELETE FROM sverka.reviews
WHERE background = @background AND (at, id) >= (@first_at::timestamptz, @first_id::integer)
  AND (at, id) <= (@last_at::timestamptz, @last_id::integer)
RETURNING codes, loaded;
