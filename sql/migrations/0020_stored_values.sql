-- In a transaction of its own.
-- Values that are stored once, so that readers need not work them out. No statement rewrites a table.

-- Without this, the planner takes most of these pairs for repeats, and joins all codes to their versions one by one.
CREATE STATISTICS sverka.codes_by_id (ndistinct) ON bucket, id FROM sverka.codes;
ANALYZE sverka.codes;

-- A reader locks a view before its tables. In any other order, this could deadlock with one.
LOCK TABLE sverka.current_codes, sverka.code_history;

-- The lines of a long check that have verdicts, while its pages do not show them yet.
ALTER TABLE sverka.checks ADD judged integer NOT NULL DEFAULT 0;

-- See feed.NewEvent.
ALTER TABLE sverka.events ADD no_parent boolean NOT NULL DEFAULT false;

-- Where blocked is null, both are read from the answer: it is stored whole, or from before this migration.
ALTER TABLE sverka.states ADD expires_at timestamptz, ADD blocked boolean;
