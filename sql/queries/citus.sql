-- name: find_citus
SELECT EXISTS (SELECT FROM pg_catalog.pg_extension WHERE extname = 'citus');

-- name: is_distributed
SELECT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = to_regclass('sverka.buckets') AND partmethod = 'h');

-- name: distribute
-- Spreads each bucketed table that is not spread yet, so that a bucket's rows in all of them lie together.
-- Every worker gets a copy of the base answers.
DO $$
DECLARE
    t regclass;
BEGIN
    PERFORM create_distributed_function('sverka.tracked(jsonb)');
    IF NOT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = 'sverka.base_answers'::regclass AND repmodel = 't') THEN
        PERFORM create_reference_table('sverka.base_answers');
    END IF;
    -- Citus cannot plan the body of a function in SQL.
    CREATE OR REPLACE FUNCTION sverka.codes_at(moment timestamptz) RETURNS SETOF sverka.code_history LANGUAGE plpgsql STABLE
    AS 'BEGIN RETURN QUERY SELECT * FROM sverka.code_history WHERE first_seen_at <= moment AND (valid_to IS NULL OR valid_to > moment); END';
    FOREACH t IN ARRAY '{sverka.buckets, sverka.counters, sverka.codes, sverka.versions, sverka.states, sverka.batches,
                         sverka.events, sverka.index_entries, sverka.check_pages, sverka.scans,
                         sverka.listed, sverka.contents, sverka.reviews, sverka.review_times, sverka.open_discrepancies,
                         sverka.stays, sverka.shipments, sverka.closed_discrepancies}'::regclass[] LOOP
        CONTINUE WHEN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = t AND partmethod = 'h');
        PERFORM create_distributed_table(t, 'bucket', colocate_with => CASE t WHEN 'sverka.buckets'::regclass THEN 'none' ELSE 'sverka.buckets' END);
        PERFORM truncate_local_data_after_distributing_table(t);
    END LOOP;
END $$;

-- name: read_cluster
SELECT n.nodename || ':' || n.nodeport, count(s.shardid)
FROM pg_dist_node n
LEFT JOIN pg_dist_placement p USING (groupid)
LEFT JOIN pg_dist_shard s ON s.shardid = p.shardid AND s.logicalrelid = to_regclass('sverka.buckets')
WHERE n.noderole = 'primary' AND n.isactive
GROUP BY n.nodename, n.nodeport, n.groupid
HAVING n.groupid <> 0 OR count(s.shardid) > 0
ORDER BY n.groupid;

-- name: reach_cluster
SELECT from_nodename || ':' || from_nodeport || ' to ' || to_nodename || ':' || to_nodeport
FROM citus_check_cluster_node_health() WHERE result IS NOT TRUE;

-- name: entries_size_on_citus
SELECT coalesce(
    (SELECT citus_total_relation_size(logicalrelid) FROM pg_dist_partition WHERE logicalrelid = 'sverka.index_entries'::regclass),
    pg_total_relation_size('sverka.index_entries'));
