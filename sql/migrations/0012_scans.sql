-- Scans against a document, and what the page needs to explain a check or an outage.

ALTER TABLE sverka.checks
    ADD name   text  NOT NULL DEFAULT '',   -- of the file
    ADD notes  jsonb NOT NULL DEFAULT '{}', -- the parts of the file that were skipped
    ADD scans  integer,                     -- its rows in `scans`; null until scanning has begun
    ADD parent text COLLATE "C";            -- it asks about scans that this check's document lacks

-- Each scan of a delivery, and each undoing of one, in the bucket of the check's id. Rows are only added.
CREATE TABLE sverka.scans (
    bucket   smallint NOT NULL,
    undo     boolean  NOT NULL,
    number   integer  NOT NULL, -- from 1, with no gaps
    check_id text COLLATE "C" NOT NULL,
    cis      text     NOT NULL,
    lookups  text[]   NOT NULL, -- if the document lacks the code, the checks that ask about it
    PRIMARY KEY (bucket, check_id, number)
);

ALTER TABLE sverka.accounts ADD outage text; -- the kind of its `cause`
