-- The first release hashed only nine of the tracked fields. state_hash covers them all if this column
-- equals lifecycle_num. It is a version's number and not a flag, so that it also tells when a process
-- of the first release has written a later version. With no default, adding it rewrites no row.
ALTER TABLE sverka.versions ADD COLUMN full_hash_num integer;
