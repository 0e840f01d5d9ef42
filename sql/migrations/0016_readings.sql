-- Texts with two readings, and which of them the registry knows. See known.Readings.
CREATE TABLE sverka.readings (
    shorter     text COLLATE "C",
    longer      text COLLATE "C", -- empty once the shorter is found, since the longer may hold a crypto tail
    account     text COLLATE "C" NOT NULL, -- in whose name the registry is asked
    found       text,             -- the reading that the registry knows; empty for neither, and null until it has answered
    asked_at    timestamptz NOT NULL DEFAULT now(),
    answered_at timestamptz,
    PRIMARY KEY (shorter, longer)
);
CREATE INDEX readings_unanswered ON sverka.readings (account) WHERE found IS NULL;

-- A check that is being received is judged again by hidden checks, its refreshes. See check.Checker.Refresh.
ALTER TABLE sverka.checks
    ADD refresh      text COLLATE "C", -- the refresh that is under way
    ADD judged_by    text COLLATE "C", -- the last finished one, whose pages stand for the check's own
    ADD judged_at    timestamptz,      -- when that one began
    ADD accept_after timestamptz;      -- only of a refresh: the oldest answer that will do if no fresh one comes
CREATE INDEX checks_by_parent ON sverka.checks (parent) WHERE parent IS NOT NULL;

ALTER TABLE sverka.scans ADD asked_again boolean NOT NULL DEFAULT false; -- sverka added the row, only to name a newer check
