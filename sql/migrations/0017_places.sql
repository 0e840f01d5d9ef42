-- In a transaction of its own.
-- A place belongs to one account, and is named by the two together.
-- The updates may be slow, but block no reader. The statements that lock a table come last.

-- A place goes to the one account in whose name it was loaded, or else to the one with most of its codes.
-- A load that named no account was recorded as default's. The reviews then give the codes their places' accounts.
DO $$
DECLARE
    majority record;
BEGIN
    IF NOT EXISTS (SELECT 1 FROM sverka.counters WHERE account <> 'default') THEN
        RETURN;
    END IF;
    FOR majority IN
        SELECT DISTINCT ON (s.place) s.place, v.account
        FROM (SELECT bucket, cis, place FROM sverka.listed UNION ALL SELECT bucket, cis, place FROM sverka.contents) s
        JOIN sverka.codes c ON (c.bucket, c.cis) = (s.bucket, s.cis)
        JOIN sverka.current_versions v ON (v.bucket, v.code_id) = (c.bucket, c.id) AND v.is_current
        GROUP BY s.place, v.account
        ORDER BY s.place, count(*) DESC, v.account
    LOOP
        UPDATE sverka.places SET account = majority.account WHERE name = majority.place;
    END LOOP;
END $$;
UPDATE sverka.places SET account = accounts[1] WHERE cardinality(accounts) = 1 AND accounts[1] <> 'default';

DO $$
DECLARE
    owner text;
    names text[];
BEGIN
    FOR owner, names IN SELECT account, array_agg(name) FROM sverka.places WHERE account <> 'default' GROUP BY account LOOP
        UPDATE sverka.listed SET account = owner WHERE place = ANY (names);
        UPDATE sverka.contents SET account = owner WHERE place = ANY (names);
    END LOOP;
END $$;

UPDATE sverka.open_discrepancies SET alarm = false WHERE reason IN ('in_transit', 'sold_since_load', 'expiring');

-- A reader locks a view before its tables. In any other order, this could deadlock with one.
LOCK TABLE sverka.stock, sverka.discrepancies;

ALTER TABLE sverka.places DROP accounts, DROP CONSTRAINT places_pkey, ADD PRIMARY KEY (name, account), ALTER account DROP DEFAULT;
ALTER TABLE sverka.listed ALTER account DROP DEFAULT;
ALTER TABLE sverka.contents ALTER account DROP DEFAULT;

-- The places now say which accounts have stock.
ALTER TABLE sverka.reviewer DROP stocked;

-- The shared settings now have each tax number with its account. Where there are several, the next command or daemon stores them.
UPDATE sverka.leader
SET settings = jsonb_set(settings #- '{review,owners}', '{review,companies}',
                         jsonb_build_object('default', jsonb_build_object('inn', settings #> '{review,owners,0}')))
WHERE jsonb_array_length(settings #> '{review,owners}') = 1 AND NOT EXISTS (SELECT FROM sverka.accounts WHERE name <> 'default');

CREATE OR REPLACE VIEW sverka.stock AS
SELECT cis, place, since, NULL::text COLLATE "C" AS box, account FROM sverka.listed
UNION ALL
SELECT c.cis, c.place, c.since, c.box, c.account FROM sverka.contents c
WHERE NOT EXISTS (SELECT 1 FROM sverka.listed l WHERE (l.bucket, l.cis) = (c.bucket, c.cis))
  AND NOT EXISTS (SELECT 1 FROM sverka.contents nearer WHERE (nearer.bucket, nearer.cis) = (c.bucket, c.cis) AND (nearer.distance, nearer.box) < (c.distance, c.box));
