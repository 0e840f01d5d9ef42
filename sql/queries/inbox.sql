-- name: take_inbox
-- Locks the first $1 rows. It skips none, so that a code's moves between places keep their order.
-- Texts are cut a little past what is valid, so a huge value is refused without being read.
SELECT id, left(code, 1000), priority, scheduled_at, coalesce(left(ref, 1000), ''), coalesce(btrim(left(account, 100)), ''), left(place, 1000)
FROM sverka.inbox
ORDER BY id
LIMIT $1
FOR UPDATE;

-- name: reject_inbox
-- Keeps a copy of the row, with the redacted code and place.
INSERT INTO sverka.inbox_rejected (id, code, priority, scheduled_at, ref, account, place, added_at, cause)
SELECT id, @code::text, priority, scheduled_at, ref, account, @place::text, added_at, @cause::text FROM sverka.inbox WHERE id = @id
ON CONFLICT (id) DO UPDATE
SET (code, priority, scheduled_at, ref, account, place, added_at, cause)
  = (excluded.code, excluded.priority, excluded.scheduled_at, excluded.ref, excluded.account, excluded.place, excluded.added_at, excluded.cause);

-- name: clear_inbox
DELETE FROM sverka.inbox WHERE id = ANY ($1::bigint[]);
