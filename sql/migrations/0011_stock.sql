-- Stock by place, the registry's balance, and the discrepancies between them.

CREATE TABLE sverka.places (
    name      text COLLATE "C" PRIMARY KEY,
    listed    bigint NOT NULL, -- its rows in `listed`
    loaded_at timestamptz,     -- the last time that a load gave its whole contents
    accounts  text[] NOT NULL  -- those in whose name codes were put there
);

-- The codes that were themselves put in a place.
CREATE TABLE sverka.listed (
    since  timestamptz NOT NULL,
    bucket smallint NOT NULL,
    cis    text COLLATE "C" NOT NULL,
    place  text COLLATE "C" NOT NULL,
    PRIMARY KEY (cis, bucket)
);
-- The condition is always true. It keeps a statement that names no place from using the index.
CREATE INDEX listed_by_place ON sverka.listed (place, bucket) WHERE place IS NOT NULL;

-- What each box that is in a place holds. Several boxes may list one code; the lowest distance counts.
CREATE TABLE sverka.contents (
    since    timestamptz NOT NULL,
    bucket   smallint NOT NULL, -- of cis
    distance smallint NOT NULL, -- 1 for each box between the code and its place's list, and 100 more for each unpacked one
    cis      text COLLATE "C" NOT NULL,
    box      text COLLATE "C" NOT NULL,
    place    text COLLATE "C" NOT NULL,
    PRIMARY KEY (cis, box, bucket)
);
CREATE INDEX contents_by_box ON sverka.contents (box);

CREATE VIEW sverka.stock AS
SELECT cis, place, since, NULL::text COLLATE "C" AS box FROM sverka.listed
UNION ALL
SELECT c.cis, c.place, c.since, c.box FROM sverka.contents c
WHERE NOT EXISTS (SELECT 1 FROM sverka.listed l WHERE (l.bucket, l.cis) = (c.bucket, c.cis))
  AND NOT EXISTS (SELECT 1 FROM sverka.contents nearer WHERE (nearer.bucket, nearer.cis) = (c.bucket, c.cis) AND (nearer.distance, nearer.box) < (c.distance, c.box));

-- Codes whose discrepancies may have changed. A row is written in the transaction of the change.
CREATE TABLE sverka.reviews (
    at         timestamptz NOT NULL,
    id         integer NOT NULL, -- random; it orders the rows of one transaction
    bucket     smallint NOT NULL,
    background boolean NOT NULL, -- a part of a review of all codes, which goes last
    codes      text[] NOT NULL,
    loaded     text[]            -- places that were loaded
);
ALTER TABLE sverka.reviews ALTER codes SET STORAGE EXTERNAL;
CREATE INDEX reviews_in_order ON sverka.reviews (background, at, id);

-- Until stock is first used, changes write no reviews.
ALTER TABLE sverka.buckets ADD reviewed boolean NOT NULL DEFAULT false;

-- One row, which is also the lock that lets one review run at a time. See reconcile.scope.
CREATE TABLE sverka.reviewer (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    enabled   boolean NOT NULL DEFAULT false,
    settings  jsonb NOT NULL DEFAULT '{}',
    stocked   text[] NOT NULL DEFAULT '{}', -- the accounts that have had codes in stock
    scope     text NOT NULL DEFAULT ''      -- what the last review of all codes was started with
);
INSERT INTO sverka.reviewer DEFAULT VALUES;

-- When a code in stock will next be expiring or expired, with no change in the registry.
CREATE TABLE sverka.review_times (
    at     timestamptz NOT NULL,
    bucket smallint NOT NULL,
    cis    text COLLATE "C" NOT NULL,
    PRIMARY KEY (cis, bucket)
);
CREATE INDEX review_times_in_order ON sverka.review_times (at);

-- Each row has a copy of what reports show of its state, so that they read no other table.
CREATE TABLE sverka.open_discrepancies (
    since         timestamptz NOT NULL,
    accepted_at   timestamptz,
    lifecycle_num integer NOT NULL, -- of the state; 0 if there is none
    bucket        smallint NOT NULL,
    cis           text COLLATE "C" NOT NULL,
    reason        text COLLATE "C" NOT NULL,
    place         text COLLATE "C" NOT NULL, -- here and below, empty for none
    box           text NOT NULL,
    account       text COLLATE "C" NOT NULL,
    status        text NOT NULL,
    owner_inn     text NOT NULL,
    gtin          text NOT NULL,
    product       text NOT NULL,
    accepted_by   text NOT NULL,
    note          text NOT NULL,
    PRIMARY KEY (cis, reason, bucket)
);
CREATE INDEX discrepancies_by_place ON sverka.open_discrepancies (place, reason, cis) WHERE place IS NOT NULL; -- as listed_by_place

CREATE VIEW sverka.discrepancies AS
SELECT cis, nullif(place, '') AS place, reason, since, accepted_at IS NOT NULL AS accepted,
       accepted_at, nullif(accepted_by, '') AS accepted_by, nullif(note, '') AS note, account
FROM sverka.open_discrepancies;

-- A row for each account and product group. That of the empty group is for `balance load`.
CREATE TABLE sverka.balances (
    account       text COLLATE "C",
    product_group text COLLATE "C",
    taken_at      timestamptz, -- the last time that it was taken in whole
    codes         bigint NOT NULL DEFAULT 0,
    error         text NOT NULL DEFAULT '', -- why the last pull failed
    -- An export that was ordered and not yet taken in. The id is empty until the registry's reply is stored.
    ordered_at    timestamptz,
    task_id       text NOT NULL DEFAULT '',
    scheduled_for timestamptz, -- the last time of balance.schedule that a daemon took up
    PRIMARY KEY (account, product_group)
);

-- The times of the latest calls of each export method, which has a limit of its own.
CREATE TABLE sverka.balance_calls (
    account text COLLATE "C",
    method  text COLLATE "C",
    times   timestamptz[] NOT NULL,
    PRIMARY KEY (account, method)
);

ALTER TABLE sverka.inbox ADD place text;
ALTER TABLE sverka.inbox_rejected ADD place text;
