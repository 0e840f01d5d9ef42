-- The journal of documents.

-- name: save_document
-- A document that was moved keeps the time at which that first happened, and the owners that its codes had then.
INSERT INTO sverka.checked_documents AS d (
    id, identity, direction, number, date, seller, buyer, owners, account, checked_at, verdict, ok, warn, unknown, bad, reasons, place, moved_at)
VALUES (@id, @identity, nullif(@direction::text, ''), @number, nullif(@date::text, '')::date, @seller, @buyer, coalesce(@owners::text[], '{}'),
        @account, @checked_at, @verdict, @ok, @warn, @unknown, @bad, @reasons::text::jsonb, @place, @moved_at)
ON CONFLICT (id) DO UPDATE
SET (direction, account, verdict, ok, warn, unknown, bad, reasons, place)
  = (excluded.direction, excluded.account, excluded.verdict, excluded.ok, excluded.warn, excluded.unknown, excluded.bad, excluded.reasons, excluded.place),
    owners = ARRAY(SELECT DISTINCT unnest(d.owners || excluded.owners)), moved_at = coalesce(d.moved_at, excluded.moved_at);

-- name: read_documents
-- Those with the ids $1.
SELECT id, coalesce(direction, ''), number, coalesce(to_char(date, 'YYYY-MM-DD'), ''), seller, buyer, account, checked_at, verdict,
       ok, warn, unknown, bad, reasons, place, moved_at, identity, owners
FROM sverka.checked_documents WHERE id = ANY ($1::text[]);

-- name: find_same_documents
-- The ids of all checks of the documents with the identities $1.
SELECT id FROM sverka.checked_documents WHERE identity = ANY ($1::text[]);

-- name: list_documents
-- Some of those that follow the given time and id, the newest first. Here and in the next, an empty text matches all.
SELECT id, coalesce(direction, ''), number, coalesce(to_char(date, 'YYYY-MM-DD'), ''), seller, buyer, account, checked_at, verdict,
       ok, warn, unknown, bad, reasons, place, moved_at, identity, owners
FROM sverka.checked_documents
WHERE checked_at >= @since AND checked_at < @until AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
  AND @direction::text IN ('', direction) AND @number::text IN ('', number) AND @verdict::text IN ('', verdict)
  AND (@party::text = '' OR @party = ANY (string_to_array(seller || ',' || buyer, ',')))
  AND (checked_at, id) < (@after_time::timestamptz, @after_id::text)
ORDER BY checked_at DESC, id DESC
LIMIT @limit;

-- name: list_deliveries
-- One check of each document whose seller is not ours: the first of those with the fewest unknown codes.
SELECT id, coalesce(direction, ''), number, coalesce(to_char(date, 'YYYY-MM-DD'), ''), seller, buyer, account, checked_at, verdict,
       ok, warn, unknown, bad, reasons, place, moved_at, identity, owners
FROM sverka.checked_documents d
WHERE checked_at >= @since AND checked_at < @until AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
  AND @direction::text IN ('', direction) AND @number::text IN ('', number) AND @verdict::text IN ('', verdict)
  AND (@party::text = '' OR @party = ANY (string_to_array(seller || ',' || buyer, ',')))
  AND seller <> '' AND coalesce(direction, 'in') = 'in'
  AND NOT EXISTS (
      SELECT 1 FROM sverka.checked_documents other
      WHERE identity = d.identity AND (unknown, checked_at, id) < (d.unknown, d.checked_at, d.id)
        AND (@accounts::text[] IS NULL OR account = ANY (@accounts))
      OFFSET 0);
