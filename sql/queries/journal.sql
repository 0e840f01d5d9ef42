-- Stays that have ended, and shipments.

-- name: read_stays
-- Those of the codes $1, in no order.
SELECT cis, place, account, since, until, coalesce(came_by, ''), coalesce(left_by, '') FROM sverka.stays WHERE cis = ANY ($1::text[]);

-- name: insert_stays
INSERT INTO sverka.stays (bucket, cis, place, account, since, until, came_by, left_by)
SELECT bucket, cis, place, account, since, until, nullif(came_by, ''), nullif(left_by, '')
FROM unnest(@buckets::smallint[], @codes::text[], @places::text[], @accounts::text[],
            @since::timestamptz[], @until::timestamptz[], @came_by::text[], @left_by::text[])
     AS given (bucket, cis, place, account, since, until, came_by, left_by);

-- name: insert_stock_change
INSERT INTO sverka.stock_changes (at, actor) VALUES ($1, $2);

-- name: read_shipments
-- Those of the codes $1.
SELECT cis, account, to_account, owner_inn, document, since FROM sverka.shipments WHERE cis = ANY ($1::text[]);

-- name: insert_shipments
INSERT INTO sverka.shipments (bucket, cis, owner_inn, document, to_account, account, since)
SELECT *, @account::text, @since::timestamptz
FROM unnest(@buckets::smallint[], @codes::text[], @owners::text[], @documents::text[], @to_accounts::text[])
ON CONFLICT (cis, bucket) DO UPDATE
SET (owner_inn, document, to_account, account, since) = (excluded.owner_inn, excluded.document, excluded.to_account, excluded.account, excluded.since);

-- name: delete_shipments
DELETE FROM sverka.shipments WHERE cis = ANY ($1::text[]);
