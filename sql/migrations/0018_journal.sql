-- Goods in motion: documents, shipments, and the journal of stays and of closed discrepancies.
-- The present stock is the journal's start, since its rows are the stays that last.

-- A row for each check of a document, and for each list that was received or shipped. See document.Document.
CREATE TABLE sverka.checked_documents (
    id         text COLLATE "C" PRIMARY KEY,
    identity   text COLLATE "C" NOT NULL,
    direction  text,
    number     text NOT NULL, -- here and below, empty for none
    date       date,
    seller     text NOT NULL,
    buyer      text NOT NULL,
    owners     text[] NOT NULL,
    account    text COLLATE "C" NOT NULL,
    checked_at timestamptz NOT NULL,
    verdict    text NOT NULL,
    ok         integer NOT NULL,
    warn       integer NOT NULL,
    unknown    integer NOT NULL,
    bad        integer NOT NULL,
    reasons    jsonb NOT NULL,
    place      text NOT NULL,
    moved_at   timestamptz
);
CREATE INDEX documents_by_identity ON sverka.checked_documents (identity);
CREATE INDEX documents_in_order ON sverka.checked_documents (checked_at, id);

-- See check.Side.
ALTER TABLE sverka.checks ADD side jsonb NOT NULL DEFAULT '{}', ADD outgoing boolean NOT NULL DEFAULT false;

-- The document that brought the code.
ALTER TABLE sverka.listed ADD document text COLLATE "C";
ALTER TABLE sverka.contents ADD document text COLLATE "C";

-- The stays that have ended.
CREATE TABLE sverka.stays (
    since   timestamptz NOT NULL,
    until   timestamptz NOT NULL,
    bucket  smallint NOT NULL,
    cis     text COLLATE "C" NOT NULL,
    account text COLLATE "C" NOT NULL,
    place   text COLLATE "C" NOT NULL,
    came_by text COLLATE "C",
    left_by text COLLATE "C"
);
CREATE INDEX stays_by_code ON sverka.stays (cis);

-- Who made each change of the stock. Its time is the since, or the until, of the stays that it began or ended.
CREATE TABLE sverka.stock_changes (
    at    timestamptz NOT NULL,
    actor text NOT NULL
);
CREATE INDEX stock_changes_in_order ON sverka.stock_changes (at);

-- The codes that were shipped, until the registry agrees. See known.Shipment.
CREATE TABLE sverka.shipments (
    since      timestamptz NOT NULL,
    bucket     smallint NOT NULL,
    cis        text COLLATE "C" NOT NULL,
    account    text COLLATE "C" NOT NULL,
    to_account text COLLATE "C" NOT NULL,
    owner_inn  text NOT NULL,
    document   text COLLATE "C" NOT NULL,
    PRIMARY KEY (cis, bucket)
);

ALTER TABLE sverka.open_discrepancies
    ADD expires_at     timestamptz,
    ADD was            text[],
    ADD document       text NOT NULL DEFAULT '',
    ADD product_group  text NOT NULL DEFAULT '',
    ADD accepted_until timestamptz;

CREATE TABLE sverka.closed_discrepancies (LIKE sverka.open_discrepancies, closed_at timestamptz NOT NULL);
CREATE INDEX closed_discrepancies_by_code ON sverka.closed_discrepancies (cis);
CREATE INDEX closed_discrepancies_in_order ON sverka.closed_discrepancies (closed_at);

-- On a Citus cluster, the new tables of codes are spread like the others.
DO $$
DECLARE
    t regclass;
BEGIN
    IF to_regclass('pg_catalog.pg_dist_partition') IS NULL THEN
        RETURN;
    END IF;
    IF EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = 'sverka.listed'::regclass AND partmethod = 'h') THEN
        FOREACH t IN ARRAY '{sverka.stays, sverka.shipments, sverka.closed_discrepancies}'::regclass[] LOOP
            PERFORM create_distributed_table(t, 'bucket', colocate_with => 'sverka.listed');
        END LOOP;
    END IF;
END $$;

CREATE VIEW sverka.documents AS
SELECT id, direction, nullif(number, '') AS number, date, nullif(seller, '') AS seller, nullif(buyer, '') AS buyer, account,
       checked_at, verdict, ok, warn, unknown, bad, reasons, nullif(place, '') AS place, moved_at
FROM sverka.checked_documents;

-- A code is not with its box before it has left its last place.
CREATE OR REPLACE VIEW sverka.stock AS
SELECT cis, place, since, NULL::text COLLATE "C" AS box, account, document FROM sverka.listed
UNION ALL
SELECT c.cis, c.place, greatest(c.since, (SELECT max(until) FROM sverka.stays s WHERE (s.bucket, s.cis) = (c.bucket, c.cis))),
       c.box, c.account, c.document
FROM sverka.contents c
WHERE NOT EXISTS (SELECT 1 FROM sverka.listed l WHERE (l.bucket, l.cis) = (c.bucket, c.cis))
  AND NOT EXISTS (SELECT 1 FROM sverka.contents nearer WHERE (nearer.bucket, nearer.cis) = (c.bucket, c.cis) AND (nearer.distance, nearer.box) < (c.distance, c.box));

CREATE VIEW sverka.stock_history AS
SELECT cis, account, place, since, until, came_by, left_by FROM sverka.stays
UNION ALL
SELECT cis, account, place, since, NULL, document, NULL FROM sverka.stock;

CREATE OR REPLACE VIEW sverka.discrepancies AS
SELECT cis, nullif(place, '') AS place, reason, since, accepted_at IS NOT NULL AS accepted,
       accepted_at, nullif(accepted_by, '') AS accepted_by, nullif(note, '') AS note, account,
       alarm, expires_at, was, nullif(document, '') AS document, accepted_until
FROM sverka.open_discrepancies;

CREATE VIEW sverka.discrepancy_history AS
SELECT *, NULL::timestamptz AS closed_at FROM sverka.discrepancies
UNION ALL
SELECT cis, nullif(place, ''), reason, since, accepted_at IS NOT NULL,
       accepted_at, nullif(accepted_by, ''), nullif(note, ''), account,
       alarm, expires_at, was, nullif(document, ''), accepted_until, closed_at
FROM sverka.closed_discrepancies;

-- Citus workers check the rights on the tables behind a view, and `stock` now reads `stays`. Whoever may read `contents` may read that too.
DO $$
DECLARE
    reader text;
BEGIN
    FOR reader IN
        SELECT CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_catalog.pg_class, aclexplode(relacl)
        WHERE oid = 'sverka.contents'::regclass AND privilege_type = 'SELECT' AND grantee <> relowner
    LOOP
        EXECUTE 'GRANT SELECT ON sverka.stays TO ' || reader;
    END LOOP;
END $$;
