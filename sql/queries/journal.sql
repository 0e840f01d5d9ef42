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

-- name: read_stock_changes
-- Those at the times $1.
SELECT at, actor FROM sverka.stock_changes WHERE at = ANY ($1::timestamptz[]);

-- name: read_discrepancy_history
-- The open and the closed ones of the code $1, in no order.
SELECT reason, was, place, account, since, accepted_at, NULL::timestamptz, accepted_by, note FROM sverka.open_discrepancies WHERE cis = $1
UNION ALL
SELECT reason, was, place, account, since, accepted_at, closed_at, accepted_by, note FROM sverka.closed_discrepancies WHERE cis = $1;

-- name: assign_stays
-- This and the next three give the journal of one place to another.
UPDATE sverka.stays SET place = @to_place, account = @to_account WHERE place = @place AND account = @account;

-- name: assign_open_discrepancies
UPDATE sverka.open_discrepancies SET place = @to_place, account = @to_account WHERE place = @place AND account = @account;

-- name: assign_closed_discrepancies
UPDATE sverka.closed_discrepancies SET place = @to_place, account = @to_account WHERE place = @place AND account = @account;

-- name: assign_documents
-- It leaves those whose seller or buyer has the tax number.
UPDATE sverka.checked_documents SET place = @to_place, account = @to_account
WHERE place = @place AND account = @account AND @tax_number::text <> ALL (array_remove(string_to_array(seller || ',' || buyer, ','), ''))
RETURNING id;

-- name: assign_shipments
-- Gives those by the documents $1 to the account $2.
UPDATE sverka.shipments SET account = $2 WHERE document = ANY ($1::text[]) RETURNING cis;
