-- In a transaction of its own.
--
-- Each account gets its own ranges in the queues' indexes, so a claim walks past no other account's rows.
-- Building them reads every current version. That blocks no reader, once the locks of earlier migrations are gone.

CREATE INDEX account_recheck ON sverka.current_versions (bucket, account, cadence, updated_at)
    WHERE is_current AND record_status = 'PROCESSED' AND NOT forgotten;

CREATE INDEX account_waiting ON sverka.current_versions (bucket, account, priority DESC, scheduled_at)
    WHERE record_status = 'NEW' AND NOT forgotten;

CREATE INDEX account_failing ON sverka.current_versions (account, bucket) WHERE cause IS NOT NULL AND NOT forgotten;

DROP INDEX sverka.versions_recheck;
DROP INDEX sverka.versions_waiting;
DROP INDEX sverka.versions_failing;

ALTER INDEX sverka.account_recheck RENAME TO versions_recheck;
ALTER INDEX sverka.account_waiting RENAME TO versions_waiting;
ALTER INDEX sverka.account_failing RENAME TO versions_failing;
