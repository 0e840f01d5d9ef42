-- In a transaction of its own.
-- The last one has locked the versions, and their readers need not wait for this one too.

-- A reader locks a view before its tables. In any other order, this could deadlock with one.
LOCK TABLE sverka.stock, sverka.discrepancies;

-- The next migration fills the columns account and alarm.
ALTER TABLE sverka.places ADD account text COLLATE "C" NOT NULL DEFAULT 'default';
ALTER TABLE sverka.open_discrepancies ADD alarm boolean NOT NULL DEFAULT true;

-- put_by has the accounts of the limited key that put the code there, or the box around it, with commas between
-- them. The contents of such a box come with it only if that key may take them. See known.Taker.
ALTER TABLE sverka.listed ADD account text COLLATE "C" NOT NULL DEFAULT 'default', ADD put_by text;
ALTER TABLE sverka.contents ADD account text COLLATE "C" NOT NULL DEFAULT 'default', ADD put_by text;

-- Texts with two readings, and which of them the registry knows. See known.Readings.
CREATE TABLE sverka.readings (
    shorter     text COLLATE "C",
    longer      text COLLATE "C", -- empty once the shorter is found, since the longer may hold a crypto tail
    account     text COLLATE "C" NOT NULL, -- account, ref and listed are those of known.Asker
    ref         text NOT NULL,
    listed      boolean NOT NULL,
    found       text, -- the reading that the registry knows; empty for neither, and null until it has answered
    answered_at timestamptz,
    taken_at    timestamptz, -- when a worker last began to ask
    attempts    smallint NOT NULL DEFAULT 0,
    PRIMARY KEY (shorter, longer)
);
CREATE INDEX readings_unanswered ON sverka.readings (account) WHERE found IS NULL;

-- The wait after an attempt is a minute, and doubles up to 17 hours. It also ends if the clock is set back.
CREATE FUNCTION sverka.is_question_due(taken_at timestamptz, attempts smallint) RETURNS boolean LANGUAGE sql STABLE
RETURN taken_at IS NULL OR taken_at > now() + interval '1 minute' OR taken_at < now() - interval '30 seconds' * 2 ^ least(attempts, 11);

-- Answers that are too old. See reconcile/overdue.go.
ALTER TABLE sverka.reviewer
    ADD overdue_codes text[] NOT NULL DEFAULT '{}',
    ADD outages       text[] NOT NULL DEFAULT '{}',
    ADD swept_at      timestamptz;

-- A check that is being received is judged again by hidden checks, its refreshes. See check.Checker.Refresh.
ALTER TABLE sverka.checks
    ADD refresh      text COLLATE "C", -- the refresh that is under way
    ADD judged_by    text COLLATE "C", -- the last finished one, whose pages stand for the check's own
    ADD judged_at    timestamptz,      -- when that one began
    ADD accept_after timestamptz;      -- only of a refresh: the oldest answer that will do if no fresh one comes
CREATE INDEX checks_by_parent ON sverka.checks (parent) WHERE parent IS NOT NULL;

-- A scanned code that the document lacks has one hidden check. A box had a second, for its other spelling.
ALTER TABLE sverka.scans
    ADD inquiry     text    NOT NULL DEFAULT '',
    ADD asked_again boolean NOT NULL DEFAULT false; -- nobody scanned the code: the row only names a newer inquiry
-- Without the coalesce, Citus 14 crashes.
UPDATE sverka.scans SET inquiry = coalesce(lookups[1], '') WHERE cardinality(lookups) > 0;
ALTER TABLE sverka.scans DROP lookups;

-- These tell a lease that was taken while the clock was ahead from a long one.
ALTER TABLE sverka.batches ADD renewed_at timestamptz NOT NULL DEFAULT now();
ALTER TABLE sverka.nodes ADD beat_at timestamptz NOT NULL DEFAULT now();

-- Reads a date as calendar.ParseDate does. Both have the same pattern.
CREATE OR REPLACE FUNCTION sverka.time_of(value jsonb) RETURNS timestamptz LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    given text := btrim(value #>> '{}', E' \t\r\n');
    part  text[];
    day   date;
BEGIN
    IF given ~ '^2[0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][.][0-9]{3}Z$' THEN
        RETURN given::timestamptz; -- the usual case
    END IF;
    part := regexp_match(
        regexp_replace(given, '^([0-9]{1,2})[.]([0-9]{1,2})[.]([0-9]{4})', E'\\3-\\2-\\1'),
        '^([0-9]{4})-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])'
        '(?:[T ]([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]+))?)?'
        '(?: ?(?:Z|UTC|GMT|([+-])([01][0-9]|2[0-3])(?::?([0-5][0-9]))?))?)?$');
    IF part IS NULL OR part[1] = '0000' THEN
        RETURN NULL;
    END IF;
    day := make_date(part[1]::integer, part[2]::integer, 1) + (part[3]::integer - 1);
    IF extract(month FROM day) <> part[2]::integer THEN
        RETURN NULL;
    END IF;
    RETURN (day + make_interval(hours => coalesce(part[4], '0')::integer, mins => coalesce(part[5], '0')::integer,
                                secs => (coalesce(part[6], '0') || '.' || coalesce(left(part[7], 6), '0'))::float8)
                - make_interval(hours => coalesce(part[8] || part[9], '0')::integer, mins => coalesce(part[8] || part[10], '0')::integer)
           ) AT TIME ZONE 'UTC';
END $$;

-- The latest of the dates in `expirations`. It is unknown if one of them cannot be read, as it is for the rules.
CREATE OR REPLACE FUNCTION sverka.last_time_of(expirations jsonb) RETURNS timestamptz LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
    SELECT CASE WHEN count(*) = count(sverka.time_of(date)) THEN max(sverka.time_of(date)) END
    FROM jsonb_path_query(expirations, '$[*]') AS item,
         LATERAL (SELECT CASE WHEN jsonb_typeof(item) = 'object' THEN item -> 'expirationStorageDate' ELSE item END) AS given (date)
    WHERE date NOT IN ('null', '""')
);
