-- In a transaction of its own.
--
-- The number of fields that were tracked at a code's last check, and that state_hash therefore covers.
-- With it, a release that tracks one more field needs no migration. Only the current version's value counts.
--
-- The first release tracked 9 fields, and schemas 7 to 13 tracked 13. A default rewrites no row, so all
-- rows get the number that is likely to be right, and the next migration corrects the others.
DO $$
DECLARE
    usual integer := 9;
BEGIN
    PERFORM 1 FROM sverka.current_versions WHERE full_hash_num IS NOT NULL LIMIT 1;
    IF FOUND THEN
        usual := 13;
    END IF;
    EXECUTE 'ALTER TABLE sverka.versions ADD COLUMN tracked_fields smallint DEFAULT ' || usual;
END $$;

ALTER TABLE sverka.versions ALTER COLUMN tracked_fields DROP DEFAULT;
