SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA sverka;
CREATE TYPE sverka.record_status AS ENUM (
    'NEW',
    'PROCESSING',
    'PROCESSED',
    'ERROR'
);
CREATE FUNCTION sverka.tracked(info jsonb) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (jsonb_build_object('statusEx', (info -> 'statusEx'::text), 'ownerInn', (info -> 'ownerInn'::text), 'ogvs', (info -> 'ogvs'::text), 'parent', (info -> 'parent'::text), 'child', (info -> 'child'::text), 'expirationDate', (info -> 'expirationDate'::text), 'withdrawReason', (info -> 'withdrawReason'::text), 'markWithdraw', (info -> 'markWithdraw'::text), 'gtin', (info -> 'gtin'::text), 'sverkaImported', (info -> 'sverkaImported'::text)))::text;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE sverka.api_keys (
    hash bytea NOT NULL,
    name text NOT NULL,
    scope text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE sverka.batches (
    id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    scheduled_at timestamp with time zone,
    bucket smallint NOT NULL,
    recheck boolean NOT NULL,
    code_ids integer[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='500');
ALTER TABLE ONLY sverka.batches ALTER COLUMN code_ids SET STORAGE PLAIN;
CREATE TABLE sverka.buckets (
    bucket smallint NOT NULL,
    last_code_id integer DEFAULT 0 NOT NULL,
    last_seq bigint DEFAULT 0 NOT NULL,
    waiting bigint DEFAULT 0 NOT NULL,
    processed bigint DEFAULT 0 NOT NULL,
    errors bigint DEFAULT 0 NOT NULL,
    forgotten bigint DEFAULT 0 NOT NULL,
    tries bigint DEFAULT 0 NOT NULL,
    recheck_checked bigint DEFAULT 0 NOT NULL,
    recheck_changed bigint DEFAULT 0 NOT NULL,
    recheck_failed bigint DEFAULT 0 NOT NULL,
    every jsonb DEFAULT '{}'::jsonb NOT NULL,
    cadences smallint[] DEFAULT '{1}'::smallint[] NOT NULL
)
WITH (fillfactor='20');
CREATE TABLE sverka.check_pages (
    bucket smallint NOT NULL,
    pending smallint NOT NULL,
    page integer NOT NULL,
    check_id text NOT NULL COLLATE pg_catalog."C",
    items text NOT NULL
);
ALTER TABLE ONLY sverka.check_pages ALTER COLUMN items SET STORAGE EXTERNAL;
CREATE TABLE sverka.checks (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    fresh_after timestamp with time zone NOT NULL,
    owner text NOT NULL,
    ref text NOT NULL,
    expiring interval NOT NULL,
    timeout interval NOT NULL,
    lines integer,
    pages integer,
    idempotency_key text,
    digest bytea,
    ok integer DEFAULT 0 NOT NULL,
    warn integer DEFAULT 0 NOT NULL,
    unknown integer DEFAULT 0 NOT NULL,
    bad integer DEFAULT 0 NOT NULL,
    goods text,
    depth smallint,
    driven_until timestamp with time zone,
    ended_at timestamp with time zone
);
CREATE TABLE sverka.codes (
    added_at timestamp with time zone DEFAULT now() NOT NULL,
    id integer NOT NULL,
    bucket smallint NOT NULL,
    cis text NOT NULL COLLATE pg_catalog."C",
    ref text
);
CREATE TABLE sverka.versions (
    bucket smallint NOT NULL,
    cadence smallint DEFAULT 1 NOT NULL,
    code_id integer NOT NULL,
    record_status sverka.record_status NOT NULL,
    lifecycle_num integer DEFAULT 1 NOT NULL,
    state_hash bigint,
    is_current boolean DEFAULT true NOT NULL,
    forgotten boolean DEFAULT false NOT NULL,
    cis text NOT NULL COLLATE pg_catalog."C",
    updated_at timestamp with time zone,
    batch_id bigint,
    scheduled_at timestamp with time zone,
    priority smallint,
    attempts smallint,
    hopeless boolean,
    due_at timestamp with time zone,
    failed_at timestamp with time zone,
    cause text,
    detail text
)
PARTITION BY LIST (is_current);
CREATE TABLE sverka.current_versions (
    bucket smallint NOT NULL,
    cadence smallint DEFAULT 1 NOT NULL,
    code_id integer NOT NULL,
    record_status sverka.record_status NOT NULL,
    lifecycle_num integer DEFAULT 1 NOT NULL,
    state_hash bigint,
    is_current boolean DEFAULT true NOT NULL,
    forgotten boolean DEFAULT false NOT NULL,
    cis text NOT NULL COLLATE pg_catalog."C",
    updated_at timestamp with time zone,
    batch_id bigint,
    scheduled_at timestamp with time zone,
    priority smallint,
    attempts smallint,
    hopeless boolean,
    due_at timestamp with time zone,
    failed_at timestamp with time zone,
    cause text,
    detail text
)
WITH (fillfactor='30', autovacuum_vacuum_scale_factor='0.05', autovacuum_vacuum_cost_delay='0');
ALTER TABLE ONLY sverka.current_versions REPLICA IDENTITY FULL;
CREATE TABLE sverka.past_versions (
    bucket smallint NOT NULL,
    cadence smallint DEFAULT 1 NOT NULL,
    code_id integer NOT NULL,
    record_status sverka.record_status NOT NULL,
    lifecycle_num integer DEFAULT 1 NOT NULL,
    state_hash bigint,
    is_current boolean DEFAULT true NOT NULL,
    forgotten boolean DEFAULT false NOT NULL,
    cis text NOT NULL COLLATE pg_catalog."C",
    updated_at timestamp with time zone,
    batch_id bigint,
    scheduled_at timestamp with time zone,
    priority smallint,
    attempts smallint,
    hopeless boolean,
    due_at timestamp with time zone,
    failed_at timestamp with time zone,
    cause text,
    detail text
);
CREATE TABLE sverka.states (
    first_seen_at timestamp with time zone NOT NULL,
    code_id integer NOT NULL,
    lifecycle_num integer NOT NULL,
    bucket smallint NOT NULL,
    status text NOT NULL,
    info jsonb
);
CREATE VIEW sverka.code_history AS
 SELECT c.cis,
    v.lifecycle_num,
    v.is_current,
        CASE
            WHEN (v.batch_id IS NULL) THEN (v.record_status)::text
            ELSE 'PROCESSING'::text
        END AS record_status,
    s.status,
    NULLIF(NULLIF((s.info ->> 'statusEx'::text), ''::text), 'EMPTY'::text) AS status_ex,
    NULLIF(NULLIF((s.info ->> 'ownerInn'::text), ''::text), 'EMPTY'::text) AS owner_inn,
    NULLIF(NULLIF((s.info ->> 'gtin'::text), ''::text), 'EMPTY'::text) AS gtin,
    NULLIF(NULLIF((s.info ->> 'parent'::text), ''::text), 'EMPTY'::text) AS parent,
    s.first_seen_at,
    v.updated_at,
    s.info
   FROM ((sverka.codes c
     CROSS JOIN LATERAL ( SELECT current_versions.bucket,
            current_versions.cadence,
            current_versions.code_id,
            current_versions.record_status,
            current_versions.lifecycle_num,
            current_versions.state_hash,
            current_versions.is_current,
            current_versions.forgotten,
            current_versions.cis,
            current_versions.updated_at,
            current_versions.batch_id,
            current_versions.scheduled_at,
            current_versions.priority,
            current_versions.attempts,
            current_versions.hopeless,
            current_versions.due_at,
            current_versions.failed_at,
            current_versions.cause,
            current_versions.detail
           FROM sverka.current_versions
          WHERE ((current_versions.bucket = c.bucket) AND (current_versions.code_id = c.id) AND current_versions.is_current)
        UNION ALL
         SELECT past_versions.bucket,
            past_versions.cadence,
            past_versions.code_id,
            past_versions.record_status,
            past_versions.lifecycle_num,
            past_versions.state_hash,
            past_versions.is_current,
            past_versions.forgotten,
            past_versions.cis,
            past_versions.updated_at,
            past_versions.batch_id,
            past_versions.scheduled_at,
            past_versions.priority,
            past_versions.attempts,
            past_versions.hopeless,
            past_versions.due_at,
            past_versions.failed_at,
            past_versions.cause,
            past_versions.detail
           FROM sverka.past_versions
          WHERE ((past_versions.bucket = c.bucket) AND (past_versions.code_id = c.id))) v)
     LEFT JOIN sverka.states s ON (((s.bucket = c.bucket) AND (s.code_id = c.id) AND (s.lifecycle_num = v.lifecycle_num))));
CREATE TABLE sverka.consumers (
    name text NOT NULL,
    part integer NOT NULL,
    parts integer NOT NULL,
    part_by text NOT NULL,
    generation bigint NOT NULL,
    offsets bigint[] NOT NULL,
    acked_at timestamp with time zone,
    reader bigint,
    reading_until timestamp with time zone
);
CREATE VIEW sverka.current_codes AS
 SELECT c.cis,
    v.lifecycle_num,
    v.is_current,
        CASE
            WHEN (v.batch_id IS NULL) THEN (v.record_status)::text
            ELSE 'PROCESSING'::text
        END AS record_status,
    s.status,
    NULLIF(NULLIF((s.info ->> 'statusEx'::text), ''::text), 'EMPTY'::text) AS status_ex,
    NULLIF(NULLIF((s.info ->> 'ownerInn'::text), ''::text), 'EMPTY'::text) AS owner_inn,
    NULLIF(NULLIF((s.info ->> 'gtin'::text), ''::text), 'EMPTY'::text) AS gtin,
    NULLIF(NULLIF((s.info ->> 'parent'::text), ''::text), 'EMPTY'::text) AS parent,
    s.first_seen_at,
    v.updated_at,
    s.info
   FROM ((sverka.codes c
     JOIN sverka.current_versions v ON ((((v.bucket = c.bucket) AND (v.code_id = c.id)) AND v.is_current)))
     LEFT JOIN sverka.states s ON (((s.bucket = c.bucket) AND (s.code_id = c.id) AND (s.lifecycle_num = v.lifecycle_num))));
CREATE TABLE sverka.dropped_indexes (
    id integer NOT NULL
);
CREATE TABLE sverka.events (
    seq bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    code_id integer NOT NULL,
    lifecycle_num integer NOT NULL,
    bucket smallint NOT NULL,
    kind text NOT NULL,
    cis text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE sverka.inbox (
    code text,
    priority integer,
    scheduled_at timestamp with time zone,
    ref text,
    added_at timestamp with time zone DEFAULT now() NOT NULL,
    id bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
ALTER TABLE sverka.inbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sverka.inbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sverka.inbox_rejected (
    id bigint NOT NULL,
    code text,
    priority integer,
    scheduled_at timestamp with time zone,
    ref text,
    added_at timestamp with time zone NOT NULL,
    cause text NOT NULL
);
CREATE TABLE sverka.index_backlog (
    id bigint NOT NULL,
    bucket smallint NOT NULL,
    code_ids integer[] NOT NULL,
    formers integer[] NOT NULL
);
ALTER TABLE sverka.index_backlog ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sverka.index_backlog_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sverka.index_builds (
    index_id integer NOT NULL,
    bucket smallint DEFAULT 0 NOT NULL,
    code_id integer DEFAULT 0 NOT NULL,
    done bigint DEFAULT 0 NOT NULL
);
CREATE TABLE sverka.index_entries (
    value_hash bigint NOT NULL,
    code bigint NOT NULL,
    seq bigint NOT NULL,
    index_id integer NOT NULL,
    bucket smallint NOT NULL,
    removed_at timestamp with time zone
);
CREATE TABLE sverka.indexes (
    id integer NOT NULL,
    name text NOT NULL,
    offsets bigint[] NOT NULL
);
ALTER TABLE sverka.indexes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sverka.indexes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sverka.journal (
    at timestamp with time zone DEFAULT now() NOT NULL,
    id bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    reason text NOT NULL
);
ALTER TABLE sverka.journal ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sverka.journal_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sverka.migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE sverka.nodes (
    id bigint NOT NULL,
    name text NOT NULL,
    serving boolean NOT NULL,
    workers integer NOT NULL,
    requests_per_second double precision NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    idle_share double precision DEFAULT 1 NOT NULL,
    quota_share double precision DEFAULT 0 NOT NULL,
    api_share double precision DEFAULT 0 NOT NULL,
    database_share double precision DEFAULT 0 NOT NULL,
    sent_per_second double precision DEFAULT 0 NOT NULL,
    codes_per_second double precision DEFAULT 0 NOT NULL,
    rechecks_per_second double precision DEFAULT 0 NOT NULL,
    latency_seconds double precision DEFAULT 0 NOT NULL
);
CREATE TABLE sverka.parked_events (
    consumer text NOT NULL,
    bucket smallint NOT NULL,
    seq bigint NOT NULL,
    event text NOT NULL,
    cause text NOT NULL,
    parked_at timestamp with time zone DEFAULT now() NOT NULL,
    replay boolean DEFAULT false NOT NULL
);
CREATE TABLE sverka.pauses (
    lane text NOT NULL,
    paused_by text NOT NULL,
    reason text NOT NULL,
    automatic boolean NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    until timestamp with time zone
);
CREATE UNLOGGED TABLE sverka.quota (
    singleton boolean DEFAULT true NOT NULL,
    last_turn timestamp with time zone NOT NULL,
    CONSTRAINT quota_singleton_check CHECK (singleton)
);
CREATE TABLE sverka.registry (
    singleton boolean DEFAULT true NOT NULL,
    host text,
    down_since timestamp with time zone,
    cause text,
    strikes integer DEFAULT 0 NOT NULL,
    probe_at timestamp with time zone,
    prober bigint,
    slowdown integer DEFAULT 1 NOT NULL,
    slow_until timestamp with time zone,
    accept_not_found_until timestamp with time zone,
    CONSTRAINT registry_singleton_check CHECK (singleton)
);
CREATE TABLE sverka.runs (
    id bigint NOT NULL,
    scheduled_for timestamp with time zone,
    day timestamp with time zone NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    deadline timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    complete boolean DEFAULT false NOT NULL,
    due bigint,
    checked_before bigint NOT NULL,
    changed_before bigint NOT NULL,
    failed_before bigint NOT NULL,
    checked bigint DEFAULT 0 NOT NULL,
    changed bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    observed_at timestamp with time zone DEFAULT now() NOT NULL,
    lost_to_outages interval DEFAULT '00:00:00'::interval NOT NULL,
    lost_to_pauses interval DEFAULT '00:00:00'::interval NOT NULL
);
ALTER TABLE sverka.runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sverka.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sverka.token (
    singleton boolean DEFAULT true NOT NULL,
    value text,
    generation bigint DEFAULT 0 NOT NULL,
    refresh_at timestamp with time zone,
    expires_at timestamp with time zone,
    signer bigint,
    signing_until timestamp with time zone,
    CONSTRAINT token_singleton_check CHECK (singleton)
);
ALTER TABLE ONLY sverka.versions ATTACH PARTITION sverka.current_versions FOR VALUES IN (true);
ALTER TABLE ONLY sverka.versions ATTACH PARTITION sverka.past_versions FOR VALUES IN (false);
INSERT INTO sverka.api_keys VALUES
	('\x8ec05ee2ec3d47cb934c49550e956761000d37072aee4529227783d7fe7fd8e6', 'tills', 'read', '2026-12-26 08:44:29.594506+00', NULL),
	('\xc7b70018d051f889ac6191693cec4b9a2b60796fcd5fedc9ffd5cb1f631291ed', 'w', 'write', '2026-12-26 08:44:29.66841+00', '2026-12-26 08:44:31.906152+00');
INSERT INTO sverka.buckets VALUES
	(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(0, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(3, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(4, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(13, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(15, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(18, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(19, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(21, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(17, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(20, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(11, 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, '{}', '{1}'),
	(22, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(23, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(24, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(25, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(26, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(27, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(29, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(30, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(31, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(32, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(28, 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, '{}', '{1}'),
	(33, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(36, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(37, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(39, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(40, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(42, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(43, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(34, 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, '{}', '{1}'),
	(35, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(38, 2, 2, 0, 2, 0, 0, 4, 2, 0, 0, '{}', '{1}'),
	(41, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(46, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(47, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(48, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(49, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(50, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(51, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(52, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(53, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(54, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(45, 1, 3, 0, 0, 0, 1, 2, 1, 1, 0, '{}', '{1}'),
	(44, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(58, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(60, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(61, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(62, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(63, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(64, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(65, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(56, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(55, 1, 2, 0, 1, 0, 0, 2, 1, 1, 0, '{}', '{1}'),
	(57, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(59, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(66, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(67, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(69, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(72, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(73, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(75, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(76, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(68, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(70, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(71, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(74, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(77, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(78, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(79, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(82, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(85, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(86, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(87, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(81, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(84, 1, 2, 0, 1, 0, 0, 2, 1, 1, 0, '{}', '{1}'),
	(83, 1, 1, 0, 1, 0, 0, 1, 0, 0, 0, '{}', '{1}'),
	(88, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(89, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(90, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(91, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(92, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(93, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(94, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(95, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(96, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(97, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(98, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(99, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(100, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(101, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(102, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(103, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(105, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(107, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(108, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(104, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(106, 1, 2, 0, 1, 0, 0, 2, 1, 1, 0, '{}', '{1}'),
	(109, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(110, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(111, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(112, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(113, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(114, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(115, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(116, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(117, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(118, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(120, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(119, 2, 3, 0, 2, 0, 0, 4, 2, 1, 0, '{}', '{1}'),
	(121, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(122, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(123, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(124, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(125, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(126, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(127, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(128, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(129, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(130, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(131, 2, 3, 0, 2, 0, 0, 4, 2, 1, 0, '{}', '{1}'),
	(132, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(133, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(134, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(135, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(136, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(138, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(139, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(140, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(141, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(142, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(137, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(144, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(145, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(146, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(147, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(148, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(149, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(150, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(151, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(152, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(153, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(143, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(155, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(156, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(157, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(158, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(159, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(160, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(161, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(162, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(163, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(154, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(164, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(166, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(168, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(170, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(171, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(172, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(173, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(174, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(165, 3, 4, 0, 3, 0, 0, 5, 2, 1, 0, '{}', '{1}'),
	(167, 2, 2, 0, 2, 0, 0, 4, 2, 0, 0, '{}', '{1}'),
	(169, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(175, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(176, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(177, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(179, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(180, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(181, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(182, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(183, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(185, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(186, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(178, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(184, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(188, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(189, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(190, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(191, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(192, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(193, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(194, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(195, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(196, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(197, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(187, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(199, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(200, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(202, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(203, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(205, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(198, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(201, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(204, 2, 2, 0, 2, 0, 0, 4, 2, 0, 0, '{}', '{1}'),
	(206, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(207, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(208, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(210, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(212, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(213, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(214, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(217, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(218, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(219, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(215, 2, 2, 0, 2, 0, 0, 3, 1, 0, 0, '{}', '{1}'),
	(209, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(211, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(216, 1, 2, 0, 1, 0, 0, 2, 1, 1, 0, '{}', '{1}'),
	(220, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(222, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(223, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(224, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(225, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(226, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(227, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(228, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(229, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(230, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(221, 2, 2, 0, 2, 0, 0, 4, 2, 0, 0, '{}', '{1}'),
	(231, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(232, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(233, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(234, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(235, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(237, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(239, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(240, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(236, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(238, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(241, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(242, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(245, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(246, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(247, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(249, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(250, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(251, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(252, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(243, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(244, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(248, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}'),
	(253, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(254, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '{}', '{1}'),
	(255, 1, 1, 0, 1, 0, 0, 2, 1, 0, 0, '{}', '{1}');
INSERT INTO sverka.check_pages VALUES
	(54, 0, 0, 'zqwu6n4y2etb7qbjtizuflo547', '[{"file":"upd.xml","line":1,"cis":"0104609990000012215Ab3dE7gH9jKm","verdict":"ok","reasons":[],"status":"INTRODUCED","owner_inn":"7700000001","checked_at":"2026-12-26T08:44:31.721856Z","age_seconds":0,"product":"Куртка утеплённая с капюшоном, тёмно-синяя","goods":1,"expected_owner":"7700000001"},{"file":"upd.xml","line":1,"cis":"0104609990000012215\"b3dE7gH9jKm","verdict":"ok","reasons":[],"status":"INTRODUCED","owner_inn":"7700000001","checked_at":"2026-12-26T08:44:31.721856Z","age_seconds":0,"product":"Куртка утеплённая с капюшоном, тёмно-синяя","goods":1,"expected_owner":"7700000001"},{"file":"upd.xml","line":1,"cis":"0104609990000012215Ab,dE7g;9jKm","verdict":"ok","reasons":[],"status":"INTRODUCED","owner_inn":"7700000001","checked_at":"2026-12-26T08:44:31.721856Z","age_seconds":0,"product":"Куртка утеплённая с капюшоном, тёмно-синяя","goods":1,"expected_owner":"7700000001"},{"file":"upd.xml","line":1,"cis":"0104609990000012215A\u00263\u003cE7\u003eH9jKm","verdict":"bad","reasons":["wrong_owner"],"status":"INTRODUCED","owner_inn":"7700000003","checked_at":"2026-12-26T08:44:31.721856Z","age_seconds":0,"product":"Куртка утеплённая с капюшоном, тёмно-синяя","goods":1,"expected_owner":"7700000001"},{"file":"upd.xml","line":2,"cis":"0104609990000012215Ab3''E7gH9jK\"","verdict":"ok","reasons":[],"status":"INTRODUCED","owner_inn":"7700000001","checked_at":"2026-12-26T08:44:31.721856Z","age_seconds":0,"product":"Куртка утеплённая с капюшоном, тёмно-синяя","goods":2,"expected_owner":"7700000001"},{"file":"upd.xml","line":2,"cis":"0104609990000012215A(12)E7gH%jK","verdict":"ok","reasons":[],"status":"INTRODUCED","owner_inn":"7700000001","checked_at":"2026-12-26T08:44:31.721856Z","age_seconds":0,"product":"Куртка утеплённая с капюшоном, тёмно-синяя","goods":2,"expected_owner":"7700000001"}]');
INSERT INTO sverka.checks VALUES
	('zqwu6n4y2etb7qbjtizuflo547', '2026-12-26 08:44:31.696994+00', '2026-12-26 08:29:31.696994+00', '', '', '168:00:00', '00:02:00', 6, 1, NULL, '\x82716351a37596dac12a856022e33c4f45b006397dccba3e0ad4fdfb94274adb', 5, 0, 0, 1, '[{"file":"upd.xml","document":"41","date":"24.12.2026","seller":"7700000001","line":1,"name":"Товар 1","declared":"4","by_quantity":false,"found":4,"differs":false,"verdict":"bad","reasons":["wrong_owner"],"counts":{"ok":3,"warn":0,"unknown":0,"bad":1}},{"file":"upd.xml","document":"41","date":"24.12.2026","seller":"7700000001","line":2,"name":"Товар 2","declared":"2","by_quantity":false,"found":2,"differs":false,"verdict":"ok","reasons":[],"counts":{"ok":2,"warn":0,"unknown":0,"bad":0}},{"file":"upd.xml","document":"41","date":"24.12.2026","seller":"7700000001","line":3,"name":"Товар 3","gtin":"04609990000029","declared":"10","by_quantity":true,"found":0,"differs":false,"reasons":[],"counts":{"ok":0,"warn":0,"unknown":0,"bad":0}}]', 0, '2026-12-26 08:44:37.744326+00', '2026-12-26 08:44:31.752762+00');
INSERT INTO sverka.codes VALUES
	('2026-12-26 08:44:27.572352+00', 1, 45, '010460999000236821=s+SpRbLgY0&/', 'order 7'),
	('2026-12-26 08:44:27.653813+00', 1, 0, '010460999000236821_%jn(tX:ifitp', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 3, '0104609990002368211''vW:yiU!XSac', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 4, '010460999000236821"IY+tlF<J-7<E', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 17, '010460999000236821mDYwRK4-4uJGy', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 20, '010460999000236821h.j&.Q,K_wW!9', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 35, '010460999000236821meB/>+zFX-Gy''', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 38, '010460999000236821)UM1,eVo)9c4B', NULL),
	('2026-12-26 08:44:27.653813+00', 2, 38, '010460999000236821l3Y-N85diRKb''', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 41, '010460999000236821rPMfrDjygSpkZ', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 44, '0104609990002368215V7Djhi5:-<E)', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 55, '010460999000236821+0v4p0odAduzk', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 57, '0104609990002368214uACyWmW2E+ej', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 59, '010460999000236821n8AyCV&X?-o4x', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 68, '010460999000236821grkH+'':4HMi:F', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 70, '01046099900023682171MHF3mi4,R6+', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 71, '010460999000236821w27ny56u5:N&I', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 74, '010460999000236821''+6xTJl7A;HEB', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 81, '010460999000236821iwM(6b''gfzGqZ', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 84, '010460999000236821*;+24p2:i+,A>', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 104, '01046099900023682196+''_PU,u8K6"', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 106, '010460999000236821v<Am&udw4+ST:', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 109, '010460999000236821gQ7"GGcce%tH2', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 119, '010460999000236821jX,)rmDgkl?=N', NULL),
	('2026-12-26 08:44:27.653813+00', 2, 119, '010460999000236821xdkpj)uZddawj', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 131, '010460999000236821.gAkPYMSydk+X', NULL),
	('2026-12-26 08:44:27.653813+00', 2, 131, '010460999000236821f)7FD4M&PeQS3', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 137, '0104609990002368216=jFUsf-+MQD5', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 143, '010460999000236821(tjzEU8LDcRyw', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 154, '010460999000236821ziMTYdB4%%tec', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 164, '010460999000236821tvviNZY?KcAoS', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 165, '010460999000236821%&A-ewR9B:WTI', NULL),
	('2026-12-26 08:44:27.653813+00', 2, 165, '010460999000236821k>v+cx1:OmLlb', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 167, '0104609990002368213,XA&L+g>(*_M', NULL),
	('2026-12-26 08:44:27.653813+00', 2, 167, '010460999000236821q(M3n10YKixiQ', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 169, '010460999000236821uWYk>jPweWvoI', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 175, '010460999000236821bfwYs.HdDfIz5', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 178, '010460999000236821rq,4Y%r-g-e!)', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 184, '010460999000236821pKk12ql:Y3%G4', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 187, '0104609990002368210J,UJomd!,XH&', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 198, '010460999000236821/H7lAjJ/U042q', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 201, '0104609990002368212Ov><AAseHw71', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 204, '010460999000236821!hv)8as)/x6iK', NULL),
	('2026-12-26 08:44:27.653813+00', 2, 204, '010460999000236821y7jRnS<8;uD/k', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 206, '010460999000236821''Pk_A+N5WAp.E', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 207, '0104609990002368218c,I-&1a*;oqZ', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 208, '010460999000236821-5XieN80E8(LA', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 209, '010460999000236821,AvgtCncte!"D', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 211, '0104609990002368218BM&IFPd=1<3j', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 215, '010460999000236821s-+gcOo:QZa<N', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 216, '0104609990002368212pYY9907Bp?rg', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 221, '010460999000236821,bY6a"''Id?-0e', NULL),
	('2026-12-26 08:44:27.653813+00', 2, 221, '010460999000236821dkYChis.J8-cI', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 236, '010460999000236821oj7z*fI&FHN9V', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 238, '010460999000236821&o7.P7y%/C-B3', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 241, '0104609990002368213QBau--8nQFZf', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 243, '010460999000236821;*LR4Gm!''Ie16', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 244, '010460999000236821eLBESt-2''K3ya', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 248, '010460999000236821a4,W7!_5PDbtI', NULL),
	('2026-12-26 08:44:27.653813+00', 1, 255, '010460999000236821xC7P2HqLs:XGZ', NULL),
	('2026-12-26 08:44:31.715924+00', 1, 11, '0104609990000012215"b3dE7gH9jKm', NULL),
	('2026-12-26 08:44:31.715924+00', 1, 28, '0104609990000012215A&3<E7>H9jKm', NULL),
	('2026-12-26 08:44:31.715924+00', 1, 34, '0104609990000012215Ab3''E7gH9jK"', NULL),
	('2026-12-26 08:44:31.715924+00', 1, 83, '0104609990000012215A(12)E7gH%jK', NULL),
	('2026-12-26 08:44:31.715924+00', 3, 165, '0104609990000012215Ab,dE7g;9jKm', NULL),
	('2026-12-26 08:44:31.715924+00', 2, 215, '0104609990000012215Ab3dE7gH9jKm', NULL),
	('2026-12-26 08:44:32.029912+00', 1, 56, '010460999000042521.9Uh_!aHR:Gsk', NULL);
INSERT INTO sverka.consumers VALUES
	('tills', 1, 1, '', 2128431224437921692, '{1,0,0,1,1,0,0,0,0,0,0,0,0,0,0,0,0,1,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,0,2,0,0,1,0,0,1,1,0,0,0,0,0,0,0,0,0,1,0,1,0,1,0,0,0,0,0,0,0,0,1,0,1,1,0,0,1,0,0,0,0,0,0,1,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,1,0,0,1,0,0,0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,2,0,0,0,0,0,1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,1,2,0,2,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,0,0,0,0,0,1,0,0,1,0,0,2,0,1,1,1,1,0,1,0,0,0,1,1,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,1,0,0,1,0,1,1,0,0,0,1,0,0,0,0,0,0,1}', '2026-12-26 08:44:28.263635+00', 6420179420568202852, NULL);
INSERT INTO sverka.current_versions VALUES
	(45, 1, 1, 'PROCESSED', 2, -2350200081327020388, true, true, '010460999000236821=s+SpRbLgY0&/', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(0, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821_%jn(tX:ifitp', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(3, 1, 1, 'PROCESSED', 1, -307948606529285355, true, false, '0104609990002368211''vW:yiU!XSac', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(4, 1, 1, 'PROCESSED', 1, -5015968771014884660, true, false, '010460999000236821"IY+tlF<J-7<E', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(17, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821mDYwRK4-4uJGy', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(20, 1, 1, 'PROCESSED', 1, 8986879713714648387, true, false, '010460999000236821h.j&.Q,K_wW!9', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(35, 1, 1, 'PROCESSED', 1, 9178657917937665054, true, false, '010460999000236821meB/>+zFX-Gy''', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(38, 1, 1, 'PROCESSED', 1, -198742954390654534, true, false, '010460999000236821)UM1,eVo)9c4B', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(38, 1, 2, 'PROCESSED', 1, 8540462249053538560, true, false, '010460999000236821l3Y-N85diRKb''', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(41, 1, 1, 'PROCESSED', 1, -1833649667013972613, true, false, '010460999000236821rPMfrDjygSpkZ', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(44, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '0104609990002368215V7Djhi5:-<E)', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(55, 1, 1, 'PROCESSED', 2, -7211304209068417279, true, false, '010460999000236821+0v4p0odAduzk', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(57, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '0104609990002368214uACyWmW2E+ej', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(59, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821n8AyCV&X?-o4x', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(68, 1, 1, 'PROCESSED', 1, 3542457796544930429, true, false, '010460999000236821grkH+'':4HMi:F', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(70, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '01046099900023682171MHF3mi4,R6+', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(71, 1, 1, 'PROCESSED', 1, 3262374540714704356, true, false, '010460999000236821w27ny56u5:N&I', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(74, 1, 1, 'PROCESSED', 1, 2135948309213493420, true, false, '010460999000236821''+6xTJl7A;HEB', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(81, 1, 1, 'PROCESSED', 1, 8591152981176700586, true, false, '010460999000236821iwM(6b''gfzGqZ', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(84, 1, 1, 'PROCESSED', 2, 7277682704207107698, true, false, '010460999000236821*;+24p2:i+,A>', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(104, 1, 1, 'PROCESSED', 1, -8563691916116563100, true, false, '01046099900023682196+''_PU,u8K6"', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(106, 1, 1, 'PROCESSED', 2, -1530279038275510621, true, false, '010460999000236821v<Am&udw4+ST:', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(109, 1, 1, 'PROCESSED', 1, 1778599925761029084, true, false, '010460999000236821gQ7"GGcce%tH2', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(119, 1, 1, 'PROCESSED', 2, -8525815229984950180, true, false, '010460999000236821jX,)rmDgkl?=N', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(119, 1, 2, 'PROCESSED', 1, 1424149399377274558, true, false, '010460999000236821xdkpj)uZddawj', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(131, 1, 2, 'PROCESSED', 2, -5237882610407005243, true, false, '010460999000236821f)7FD4M&PeQS3', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(131, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821.gAkPYMSydk+X', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(137, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '0104609990002368216=jFUsf-+MQD5', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(143, 1, 1, 'PROCESSED', 1, 8613032804106508476, true, false, '010460999000236821(tjzEU8LDcRyw', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(154, 1, 1, 'PROCESSED', 1, 661965589889443547, true, false, '010460999000236821ziMTYdB4%%tec', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(164, 1, 1, 'PROCESSED', 1, -870181724447570643, true, false, '010460999000236821tvviNZY?KcAoS', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(165, 1, 2, 'PROCESSED', 2, -6875730479024842858, true, false, '010460999000236821k>v+cx1:OmLlb', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(165, 1, 1, 'PROCESSED', 1, -129763001818676406, true, false, '010460999000236821%&A-ewR9B:WTI', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(167, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '0104609990002368213,XA&L+g>(*_M', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(167, 1, 2, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821q(M3n10YKixiQ', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(169, 1, 1, 'PROCESSED', 1, 236872147181658653, true, false, '010460999000236821uWYk>jPweWvoI', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(175, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821bfwYs.HdDfIz5', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(178, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821rq,4Y%r-g-e!)', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(184, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821pKk12ql:Y3%G4', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(187, 1, 1, 'PROCESSED', 1, -1226503891089465801, true, false, '0104609990002368210J,UJomd!,XH&', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(198, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821/H7lAjJ/U042q', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(201, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '0104609990002368212Ov><AAseHw71', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(204, 1, 1, 'PROCESSED', 1, -1530279038275510621, true, false, '010460999000236821!hv)8as)/x6iK', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(204, 1, 2, 'PROCESSED', 1, -5015968771014884660, true, false, '010460999000236821y7jRnS<8;uD/k', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(11, 1, 1, 'PROCESSED', 1, -307948606529285355, true, false, '0104609990000012215"b3dE7gH9jKm', '2026-12-26 08:44:31.721856+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(28, 1, 1, 'PROCESSED', 1, -5835476781072915165, true, false, '0104609990000012215A&3<E7>H9jKm', '2026-12-26 08:44:31.721856+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(34, 1, 1, 'PROCESSED', 1, 661965589889443547, true, false, '0104609990000012215Ab3''E7gH9jK"', '2026-12-26 08:44:31.721856+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(83, 1, 1, 'PROCESSED', 1, -2415052168615556590, true, false, '0104609990000012215A(12)E7gH%jK', '2026-12-26 08:44:31.721856+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(206, 1, 1, 'PROCESSED', 1, -7448861626010957222, true, false, '010460999000236821''Pk_A+N5WAp.E', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(207, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '0104609990002368218c,I-&1a*;oqZ', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(208, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821-5XieN80E8(LA', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(209, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821,AvgtCncte!"D', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(211, 1, 1, 'PROCESSED', 1, -1226503891089465801, true, false, '0104609990002368218BM&IFPd=1<3j', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(215, 1, 1, 'PROCESSED', 1, 7109416099728651319, true, false, '010460999000236821s-+gcOo:QZa<N', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(216, 1, 1, 'PROCESSED', 2, -3626027201608971586, true, false, '0104609990002368212pYY9907Bp?rg', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(221, 1, 1, 'PROCESSED', 1, 5950602883650938684, true, false, '010460999000236821,bY6a"''Id?-0e', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(221, 1, 2, 'PROCESSED', 1, 5041892776917620019, true, false, '010460999000236821dkYChis.J8-cI', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(236, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821oj7z*fI&FHN9V', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(238, 1, 1, 'PROCESSED', 1, -6802828096255361010, true, false, '010460999000236821&o7.P7y%/C-B3', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(241, 1, 1, 'PROCESSED', 1, 7404550188221664515, true, false, '0104609990002368213QBau--8nQFZf', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(243, 1, 1, 'PROCESSED', 1, 2408206710457855734, true, false, '010460999000236821;*LR4Gm!''Ie16', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(244, 1, 1, 'PROCESSED', 1, 7927809641376254132, true, false, '010460999000236821eLBESt-2''K3ya', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(248, 1, 1, 'PROCESSED', 1, 1314096675269770792, true, false, '010460999000236821a4,W7!_5PDbtI', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(255, 1, 1, 'PROCESSED', 1, 444993490162366339, true, false, '010460999000236821xC7P2HqLs:XGZ', '2026-12-26 08:44:29.422443+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(165, 1, 3, 'PROCESSED', 1, 3193423468954123562, true, false, '0104609990000012215Ab,dE7g;9jKm', '2026-12-26 08:44:31.721856+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(215, 1, 2, 'PROCESSED', 1, 483826414582106054, true, false, '0104609990000012215Ab3dE7gH9jKm', '2026-12-26 08:44:31.721856+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(56, 1, 1, 'PROCESSED', 1, 2, true, false, '010460999000042521.9Uh_!aHR:Gsk', '2026-01-05 10:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO sverka.events VALUES
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 0, 'first_seen', '010460999000236821_%jn(tX:ifitp'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 3, 'first_seen', '0104609990002368211''vW:yiU!XSac'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 4, 'first_seen', '010460999000236821"IY+tlF<J-7<E'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 17, 'first_seen', '010460999000236821mDYwRK4-4uJGy'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 20, 'first_seen', '010460999000236821h.j&.Q,K_wW!9'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 35, 'first_seen', '010460999000236821meB/>+zFX-Gy'''),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 38, 'first_seen', '010460999000236821)UM1,eVo)9c4B'),
	(2, '2026-12-26 08:44:27.883533+00', 2, 1, 38, 'first_seen', '010460999000236821l3Y-N85diRKb'''),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 41, 'first_seen', '010460999000236821rPMfrDjygSpkZ'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 44, 'first_seen', '0104609990002368215V7Djhi5:-<E)'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 45, 'first_seen', '010460999000236821=s+SpRbLgY0&/'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 55, 'first_seen', '010460999000236821+0v4p0odAduzk'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 57, 'first_seen', '0104609990002368214uACyWmW2E+ej'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 59, 'first_seen', '010460999000236821n8AyCV&X?-o4x'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 68, 'first_seen', '010460999000236821grkH+'':4HMi:F'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 70, 'first_seen', '01046099900023682171MHF3mi4,R6+'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 71, 'first_seen', '010460999000236821w27ny56u5:N&I'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 74, 'first_seen', '010460999000236821''+6xTJl7A;HEB'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 81, 'first_seen', '010460999000236821iwM(6b''gfzGqZ'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 84, 'first_seen', '010460999000236821*;+24p2:i+,A>'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 104, 'first_seen', '01046099900023682196+''_PU,u8K6"'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 106, 'first_seen', '010460999000236821v<Am&udw4+ST:'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 109, 'first_seen', '010460999000236821gQ7"GGcce%tH2'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 119, 'first_seen', '010460999000236821jX,)rmDgkl?=N'),
	(2, '2026-12-26 08:44:27.883533+00', 2, 1, 119, 'first_seen', '010460999000236821xdkpj)uZddawj'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 131, 'first_seen', '010460999000236821.gAkPYMSydk+X'),
	(2, '2026-12-26 08:44:27.883533+00', 2, 1, 131, 'first_seen', '010460999000236821f)7FD4M&PeQS3'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 137, 'first_seen', '0104609990002368216=jFUsf-+MQD5'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 143, 'first_seen', '010460999000236821(tjzEU8LDcRyw'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 154, 'first_seen', '010460999000236821ziMTYdB4%%tec'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 164, 'first_seen', '010460999000236821tvviNZY?KcAoS'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 165, 'first_seen', '010460999000236821%&A-ewR9B:WTI'),
	(2, '2026-12-26 08:44:27.883533+00', 2, 1, 165, 'first_seen', '010460999000236821k>v+cx1:OmLlb'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 167, 'first_seen', '0104609990002368213,XA&L+g>(*_M'),
	(2, '2026-12-26 08:44:27.883533+00', 2, 1, 167, 'first_seen', '010460999000236821q(M3n10YKixiQ'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 169, 'first_seen', '010460999000236821uWYk>jPweWvoI'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 175, 'first_seen', '010460999000236821bfwYs.HdDfIz5'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 178, 'first_seen', '010460999000236821rq,4Y%r-g-e!)'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 184, 'first_seen', '010460999000236821pKk12ql:Y3%G4'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 187, 'first_seen', '0104609990002368210J,UJomd!,XH&'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 198, 'first_seen', '010460999000236821/H7lAjJ/U042q'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 201, 'first_seen', '0104609990002368212Ov><AAseHw71'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 204, 'first_seen', '010460999000236821!hv)8as)/x6iK'),
	(2, '2026-12-26 08:44:27.883533+00', 2, 1, 204, 'first_seen', '010460999000236821y7jRnS<8;uD/k'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 206, 'first_seen', '010460999000236821''Pk_A+N5WAp.E'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 207, 'first_seen', '0104609990002368218c,I-&1a*;oqZ'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 208, 'first_seen', '010460999000236821-5XieN80E8(LA'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 209, 'first_seen', '010460999000236821,AvgtCncte!"D'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 211, 'first_seen', '0104609990002368218BM&IFPd=1<3j'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 215, 'first_seen', '010460999000236821s-+gcOo:QZa<N'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 216, 'first_seen', '0104609990002368212pYY9907Bp?rg'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 221, 'first_seen', '010460999000236821,bY6a"''Id?-0e'),
	(2, '2026-12-26 08:44:27.883533+00', 2, 1, 221, 'first_seen', '010460999000236821dkYChis.J8-cI'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 236, 'first_seen', '010460999000236821oj7z*fI&FHN9V'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 238, 'first_seen', '010460999000236821&o7.P7y%/C-B3'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 241, 'first_seen', '0104609990002368213QBau--8nQFZf'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 243, 'first_seen', '010460999000236821;*LR4Gm!''Ie16'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 244, 'first_seen', '010460999000236821eLBESt-2''K3ya'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 248, 'first_seen', '010460999000236821a4,W7!_5PDbtI'),
	(1, '2026-12-26 08:44:27.883533+00', 1, 1, 255, 'first_seen', '010460999000236821xC7P2HqLs:XGZ'),
	(2, '2026-12-26 08:44:29.445373+00', 1, 2, 45, 'changed', '010460999000236821=s+SpRbLgY0&/'),
	(2, '2026-12-26 08:44:29.445373+00', 1, 2, 55, 'changed', '010460999000236821+0v4p0odAduzk'),
	(2, '2026-12-26 08:44:29.445373+00', 1, 2, 84, 'changed', '010460999000236821*;+24p2:i+,A>'),
	(2, '2026-12-26 08:44:29.445373+00', 1, 2, 106, 'changed', '010460999000236821v<Am&udw4+ST:'),
	(3, '2026-12-26 08:44:29.445373+00', 1, 2, 119, 'changed', '010460999000236821jX,)rmDgkl?=N'),
	(3, '2026-12-26 08:44:29.445373+00', 2, 2, 131, 'changed', '010460999000236821f)7FD4M&PeQS3'),
	(3, '2026-12-26 08:44:29.445373+00', 2, 2, 165, 'changed', '010460999000236821k>v+cx1:OmLlb'),
	(2, '2026-12-26 08:44:29.445373+00', 1, 2, 216, 'changed', '0104609990002368212pYY9907Bp?rg'),
	(1, '2026-12-26 08:44:31.730426+00', 1, 1, 11, 'first_seen', '0104609990000012215"b3dE7gH9jKm'),
	(1, '2026-12-26 08:44:31.730426+00', 1, 1, 28, 'first_seen', '0104609990000012215A&3<E7>H9jKm'),
	(1, '2026-12-26 08:44:31.730426+00', 1, 1, 34, 'first_seen', '0104609990000012215Ab3''E7gH9jK"'),
	(1, '2026-12-26 08:44:31.730426+00', 1, 1, 83, 'first_seen', '0104609990000012215A(12)E7gH%jK'),
	(4, '2026-12-26 08:44:31.730426+00', 3, 1, 165, 'first_seen', '0104609990000012215Ab,dE7g;9jKm'),
	(2, '2026-12-26 08:44:31.730426+00', 2, 1, 215, 'first_seen', '0104609990000012215Ab3dE7gH9jKm'),
	(3, '2026-12-26 08:44:31.851072+00', 1, 2, 45, 'forgotten', '010460999000236821=s+SpRbLgY0&/');
INSERT INTO sverka.index_entries VALUES
	(-6458180653182772509, 1, 1, 1, 227, NULL),
	(-6458180653182772509, 73014444033, 1, 1, 227, NULL),
	(-6458180653182772509, 188978561025, 1, 1, 227, NULL),
	(-6458180653182772509, 244813135873, 1, 1, 227, NULL),
	(-6458180653182772509, 253403070465, 1, 1, 227, NULL),
	(-6458180653182772509, 300647710721, 1, 1, 227, NULL),
	(-6458180653182772509, 562640715777, 1, 1, 227, NULL),
	(-6458180653182772509, 588410519553, 1, 1, 227, NULL),
	(-6458180653182772509, 717259538433, 1, 1, 227, NULL),
	(-6458180653182772509, 717259538434, 2, 1, 227, NULL),
	(-6458180653182772509, 751619276801, 1, 1, 227, NULL),
	(-6458180653182772509, 764504178689, 1, 1, 227, NULL),
	(-6458180653182772509, 790273982465, 1, 1, 227, NULL),
	(-6458180653182772509, 850403524609, 1, 1, 227, NULL),
	(-6458180653182772509, 863288426497, 1, 1, 227, NULL),
	(-6458180653182772509, 889058230273, 1, 1, 227, NULL),
	(-6458180653182772509, 893353197569, 1, 1, 227, NULL),
	(-6458180653182772509, 897648164865, 1, 1, 227, NULL),
	(-6458180653182772509, 1013612281857, 1, 1, 227, NULL),
	(-6458180653182772509, 1065151889409, 1, 1, 227, NULL),
	(-4361141600509812159, 1, 1, 2, 65, NULL),
	(-4361141600509812159, 12884901889, 1, 2, 65, NULL),
	(-4361141600509812159, 17179869185, 1, 2, 65, NULL),
	(-4361141600509812159, 73014444033, 1, 2, 65, NULL),
	(-4361141600509812159, 85899345921, 1, 2, 65, NULL),
	(-4361141600509812159, 150323855361, 1, 2, 65, NULL),
	(-4361141600509812159, 163208757249, 2, 2, 65, NULL),
	(-4361141600509812159, 163208757250, 2, 2, 65, NULL),
	(-4361141600509812159, 176093659137, 1, 2, 65, NULL),
	(-4361141600509812159, 188978561025, 1, 2, 65, NULL),
	(-4361141600509812159, 193273528321, 1, 2, 65, NULL),
	(-4361141600509812159, 244813135873, 1, 2, 65, NULL),
	(-4361141600509812159, 253403070465, 1, 2, 65, NULL),
	(-4361141600509812159, 292057776129, 1, 2, 65, NULL),
	(-4361141600509812159, 300647710721, 1, 2, 65, NULL),
	(-4361141600509812159, 304942678017, 1, 2, 65, NULL),
	(-4361141600509812159, 317827579905, 1, 2, 65, NULL),
	(-4361141600509812159, 347892350977, 1, 2, 65, NULL),
	(-4361141600509812159, 360777252865, 1, 2, 65, NULL),
	(-4361141600509812159, 446676598785, 1, 2, 65, NULL),
	(-4361141600509812159, 455266533377, 1, 2, 65, NULL),
	(-4361141600509812159, 511101108225, 2, 2, 65, NULL),
	(-4361141600509812159, 511101108226, 2, 2, 65, NULL),
	(-4361141600509812159, 562640715777, 2, 2, 65, NULL),
	(-4361141600509812159, 588410519553, 1, 2, 65, NULL),
	(-4361141600509812159, 614180323329, 1, 2, 65, NULL),
	(-4361141600509812159, 661424963585, 1, 2, 65, NULL),
	(-4361141600509812159, 704374636545, 1, 2, 65, NULL),
	(-4361141600509812159, 708669603841, 2, 2, 65, NULL),
	(-4361141600509812159, 708669603842, 2, 2, 65, NULL),
	(-4361141600509812159, 717259538433, 2, 2, 65, NULL),
	(-4361141600509812159, 717259538434, 2, 2, 65, NULL),
	(-4361141600509812159, 725849473025, 1, 2, 65, NULL),
	(-4361141600509812159, 751619276801, 1, 2, 65, NULL),
	(-4361141600509812159, 764504178689, 1, 2, 65, NULL),
	(-4361141600509812159, 790273982465, 1, 2, 65, NULL),
	(-4361141600509812159, 803158884353, 1, 2, 65, NULL),
	(-4361141600509812159, 850403524609, 1, 2, 65, NULL),
	(-4361141600509812159, 863288426497, 1, 2, 65, NULL),
	(-4361141600509812159, 876173328385, 2, 2, 65, NULL),
	(-4361141600509812159, 876173328386, 2, 2, 65, NULL),
	(-4361141600509812159, 884763262977, 1, 2, 65, NULL),
	(-4361141600509812159, 889058230273, 1, 2, 65, NULL),
	(-4361141600509812159, 893353197569, 1, 2, 65, NULL),
	(-4361141600509812159, 897648164865, 1, 2, 65, NULL),
	(-4361141600509812159, 906238099457, 1, 2, 65, NULL),
	(-4361141600509812159, 923417968641, 1, 2, 65, NULL),
	(-4361141600509812159, 927712935937, 1, 2, 65, NULL),
	(-4361141600509812159, 949187772417, 2, 2, 65, NULL),
	(-4361141600509812159, 949187772418, 2, 2, 65, NULL),
	(-4361141600509812159, 1013612281857, 1, 2, 65, NULL),
	(-4361141600509812159, 1022202216449, 1, 2, 65, NULL),
	(-4361141600509812159, 1035087118337, 1, 2, 65, NULL),
	(-4361141600509812159, 1043677052929, 1, 2, 65, NULL),
	(-4361141600509812159, 1047972020225, 1, 2, 65, NULL),
	(-4361141600509812159, 1065151889409, 1, 2, 65, NULL),
	(-4361141600509812159, 1095216660481, 1, 2, 65, NULL),
	(-459557933588751179, 236223201281, 1, 2, 181, NULL),
	(-459557933588751179, 468151435265, 1, 2, 181, NULL),
	(-4361141600509812159, 562640715778, 3, 2, 65, '2026-12-26 08:44:29.485851+00'),
	(2522391609622453933, 562640715778, 3, 2, 173, NULL),
	(-4361141600509812159, 47244640257, 1, 2, 65, NULL),
	(-4361141600509812159, 146028888065, 1, 2, 65, NULL),
	(-4361141600509812159, 356482285569, 1, 2, 65, NULL),
	(-4361141600509812159, 708669603843, 4, 2, 65, NULL),
	(-4361141600509812159, 923417968642, 2, 2, 65, NULL),
	(2522391609622453933, 120259084289, 1, 2, 173, NULL);
INSERT INTO sverka.indexes OVERRIDING SYSTEM VALUE VALUES
	(1, 'parent', '{1,0,0,1,1,0,0,0,0,0,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,0,0,1,0,0,0,0,0,1,1,0,0,2,0,0,1,0,0,1,3,0,0,0,0,0,0,0,0,0,2,0,1,0,1,0,0,0,0,0,0,0,0,1,0,1,1,0,0,1,0,0,0,0,0,0,1,0,1,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,2,0,0,1,0,0,0,0,0,0,0,0,0,3,0,0,0,0,0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,1,4,0,2,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,0,0,0,0,0,1,0,0,1,0,0,2,0,1,1,1,1,0,1,0,0,0,2,2,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,1,0,0,1,0,1,1,0,0,0,1,0,0,0,0,0,0,1}'),
	(2, 'owner_inn', '{1,0,0,1,1,0,0,0,0,0,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,0,0,1,0,0,0,0,0,1,1,0,0,2,0,0,1,0,0,1,3,0,0,0,0,0,0,0,0,0,2,0,1,0,1,0,0,0,0,0,0,0,0,1,0,1,1,0,0,1,0,0,0,0,0,0,1,0,1,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,2,0,0,1,0,0,0,0,0,0,0,0,0,3,0,0,0,0,0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,1,4,0,2,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,1,0,0,1,0,0,0,0,0,0,0,0,0,0,1,0,0,1,0,0,2,0,1,1,1,1,0,1,0,0,0,2,2,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,1,0,0,1,0,1,1,0,0,0,1,0,0,0,0,0,0,1}');
INSERT INTO sverka.journal OVERRIDING SYSTEM VALUE VALUES
	('2026-12-26 08:44:29.594506+00', 1, 'operator@node', 'add read key tills', ''),
	('2026-12-26 08:44:29.66841+00', 2, 'operator@node', 'add write key w', ''),
	('2026-12-26 08:44:31.906152+00', 3, 'operator@node', 'revoke key w', '');
INSERT INTO sverka.migrations VALUES
	(1, '2026-12-26 08:44:27.376513+00'),
	(2, '2026-12-26 08:44:27.376513+00'),
	(3, '2026-12-26 08:44:27.376513+00'),
	(4, '2026-12-26 08:44:27.376513+00');
INSERT INTO sverka.past_versions VALUES
	(45, 1, 1, 'PROCESSED', 1, -9003979171694022935, false, false, '010460999000236821=s+SpRbLgY0&/', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(55, 1, 1, 'PROCESSED', 1, 5078837340865990077, false, false, '010460999000236821+0v4p0odAduzk', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(84, 1, 1, 'PROCESSED', 1, 8411338352841760476, false, false, '010460999000236821*;+24p2:i+,A>', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(106, 1, 1, 'PROCESSED', 1, 7746036875079143137, false, false, '010460999000236821v<Am&udw4+ST:', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(119, 1, 1, 'PROCESSED', 1, 8923664739786994332, false, false, '010460999000236821jX,)rmDgkl?=N', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(131, 1, 2, 'PROCESSED', 1, 444993490162366339, false, false, '010460999000236821f)7FD4M&PeQS3', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(165, 1, 2, 'PROCESSED', 1, -7448861626010957222, false, false, '010460999000236821k>v+cx1:OmLlb', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	(216, 1, 1, 'PROCESSED', 1, 1046336978825104789, false, false, '0104609990002368212pYY9907Bp?rg', '2026-12-26 08:44:27.817181+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO sverka.quota VALUES
	(true, '2026-12-26 08:44:31.72824+00');
INSERT INTO sverka.registry VALUES
	(true, 'localhost', NULL, NULL, 0, NULL, NULL, 1, NULL, NULL);
INSERT INTO sverka.states VALUES
	('2026-12-26 08:44:27.817181+00', 1, 1, 0, 'INTRODUCED', '{"cis": "010460999000236821_%jn(tX:ifitp", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821_%jn(tX:ifitp", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 3, 'INTRODUCED', '{"cis": "0104609990002368211''vW:yiU!XSac", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368211''vW:yiU!XSac", "prVetDocument": null, "expirationDate": "2032-11-23T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 4, 'INTRODUCED', '{"cis": "010460999000236821\"IY+tlF<J-7<E", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821\"IY+tlF<J-7<E", "prVetDocument": null, "expirationDate": "2031-06-14T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 17, 'INTRODUCED', '{"cis": "010460999000236821mDYwRK4-4uJGy", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821mDYwRK4-4uJGy", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 20, 'INTRODUCED', '{"cis": "010460999000236821h.j&.Q,K_wW!9", "gtin": "04609990002368", "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821h.j&.Q,K_wW!9", "prVetDocument": null, "expirationDate": "2031-09-21T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 35, 'INTRODUCED', '{"cis": "010460999000236821meB/>+zFX-Gy''", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": null, "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821meB/>+zFX-Gy''", "prVetDocument": null, "expirationDate": "2031-07-07T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 38, 'INTRODUCED', '{"cis": "010460999000236821)UM1,eVo)9c4B", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821)UM1,eVo)9c4B", "prVetDocument": null, "expirationDate": "2034-02-14T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 2, 1, 38, 'INTRODUCED', '{"cis": "010460999000236821l3Y-N85diRKb''", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821l3Y-N85diRKb''", "prVetDocument": null, "expirationDate": "2035-05-09T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 41, 'INTRODUCED', '{"cis": "010460999000236821rPMfrDjygSpkZ", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821rPMfrDjygSpkZ", "prVetDocument": null, "expirationDate": "2032-02-10T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 44, 'INTRODUCED', '{"cis": "0104609990002368215V7Djhi5:-<E)", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368215V7Djhi5:-<E)", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 45, 'INTRODUCED', '{"cis": "010460999000236821=s+SpRbLgY0&/", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "WAIT_SHIPMENT", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821=s+SpRbLgY0&/", "prVetDocument": null, "expirationDate": "2031-09-25T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 55, 'RETIRED', '{"cis": "010460999000236821+0v4p0odAduzk", "gtin": "04609990002368", "brand": "Пример", "child": [], "parent": "", "status": "RETIRED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000002", "ownerName": "ООО \"Фабрика\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821+0v4p0odAduzk", "prVetDocument": null, "expirationDate": "2035-05-13T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "RETAIL", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 57, 'INTRODUCED', '{"cis": "0104609990002368214uACyWmW2E+ej", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368214uACyWmW2E+ej", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 59, 'INTRODUCED', '{"cis": "010460999000236821n8AyCV&X?-o4x", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821n8AyCV&X?-o4x", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 68, 'INTRODUCED', '{"cis": "010460999000236821grkH+'':4HMi:F", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821grkH+'':4HMi:F", "prVetDocument": null, "expirationDate": "2031-01-05T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 70, 'INTRODUCED', '{"cis": "01046099900023682171MHF3mi4,R6+", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "01046099900023682171MHF3mi4,R6+", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 71, 'INTRODUCED', '{"cis": "010460999000236821w27ny56u5:N&I", "gtin": "04609990002368", "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821w27ny56u5:N&I", "prVetDocument": null, "expirationDate": "2035-02-22T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 74, 'INTRODUCED', '{"cis": "010460999000236821''+6xTJl7A;HEB", "gtin": "04609990002368", "brand": "Пример", "child": [], "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821''+6xTJl7A;HEB", "prVetDocument": null, "expirationDate": "2034-05-01T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 81, 'INTRODUCED', '{"cis": "010460999000236821iwM(6b''gfzGqZ", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": null, "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821iwM(6b''gfzGqZ", "prVetDocument": null, "expirationDate": "2031-03-27T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 2, 1, 131, 'INTRODUCED', '{"cis": "010460999000236821f)7FD4M&PeQS3", "gtin": "04609990002368", "brand": "Пример", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821f)7FD4M&PeQS3", "prVetDocument": null, "expirationDate": "2034-12-24T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 84, 'INTRODUCED', '{"cis": "010460999000236821*;+24p2:i+,A>", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821*;+24p2:i+,A>", "prVetDocument": null, "expirationDate": "2032-10-22T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 104, 'INTRODUCED', '{"cis": "01046099900023682196+''_PU,u8K6\"", "gtin": "04609990002368", "brand": "Пример", "child": [], "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "01046099900023682196+''_PU,u8K6\"", "prVetDocument": null, "expirationDate": "2035-03-19T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 106, 'INTRODUCED', '{"cis": "010460999000236821v<Am&udw4+ST:", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "WAIT_SHIPMENT", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821v<Am&udw4+ST:", "prVetDocument": null, "expirationDate": "2035-05-05T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 109, 'INTRODUCED', '{"cis": "010460999000236821gQ7\"GGcce%tH2", "gtin": "04609990002368", "brand": "Пример", "child": null, "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000002", "statusEx": "EMPTY", "ownerName": "ООО \"Фабрика\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821gQ7\"GGcce%tH2", "prVetDocument": null, "expirationDate": "2031-09-21T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 119, 'INTRODUCED', '{"cis": "010460999000236821jX,)rmDgkl?=N", "gtin": "04609990002368", "brand": "Пример", "child": [], "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821jX,)rmDgkl?=N", "prVetDocument": null, "expirationDate": "2033-03-03T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 2, 1, 119, 'INTRODUCED', '{"cis": "010460999000236821xdkpj)uZddawj", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": null, "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821xdkpj)uZddawj", "prVetDocument": null, "expirationDate": "2032-01-09T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 131, 'INTRODUCED', '{"cis": "010460999000236821.gAkPYMSydk+X", "gtin": "04609990002368", "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821.gAkPYMSydk+X", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 137, 'INTRODUCED', '{"cis": "0104609990002368216=jFUsf-+MQD5", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368216=jFUsf-+MQD5", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 143, 'INTRODUCED', '{"cis": "010460999000236821(tjzEU8LDcRyw", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821(tjzEU8LDcRyw", "prVetDocument": null, "expirationDate": "2032-05-17T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 154, 'INTRODUCED', '{"cis": "010460999000236821ziMTYdB4%%tec", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821ziMTYdB4%%tec", "prVetDocument": null, "expirationDate": "2033-10-06T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 164, 'INTRODUCED', '{"cis": "010460999000236821tvviNZY?KcAoS", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821tvviNZY?KcAoS", "prVetDocument": null, "expirationDate": "2035-10-14T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 165, 'INTRODUCED', '{"cis": "010460999000236821%&A-ewR9B:WTI", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821%&A-ewR9B:WTI", "prVetDocument": null, "expirationDate": "2031-11-11T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 2, 1, 165, 'INTRODUCED', '{"cis": "010460999000236821k>v+cx1:OmLlb", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821k>v+cx1:OmLlb", "prVetDocument": null, "expirationDate": "2035-05-13T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 167, 'INTRODUCED', '{"cis": "0104609990002368213,XA&L+g>(*_M", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368213,XA&L+g>(*_M", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 2, 1, 167, 'INTRODUCED', '{"cis": "010460999000236821q(M3n10YKixiQ", "gtin": "04609990002368", "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821q(M3n10YKixiQ", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 169, 'INTRODUCED', '{"cis": "010460999000236821uWYk>jPweWvoI", "gtin": "04609990002368", "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821uWYk>jPweWvoI", "prVetDocument": null, "expirationDate": "2032-07-11T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 175, 'INTRODUCED', '{"cis": "010460999000236821bfwYs.HdDfIz5", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821bfwYs.HdDfIz5", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 178, 'INTRODUCED', '{"cis": "010460999000236821rq,4Y%r-g-e!)", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821rq,4Y%r-g-e!)", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 184, 'INTRODUCED', '{"cis": "010460999000236821pKk12ql:Y3%G4", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821pKk12ql:Y3%G4", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 187, 'INTRODUCED', '{"cis": "0104609990002368210J,UJomd!,XH&", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368210J,UJomd!,XH&", "prVetDocument": null, "expirationDate": "2032-01-13T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-01-05 10:00:00+00', 1, 1, 56, 'INTRODUCED', '{"gtin": "04609990000425", "status": "INTRODUCED", "sverkaImported": "status"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 198, 'INTRODUCED', '{"cis": "010460999000236821/H7lAjJ/U042q", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821/H7lAjJ/U042q", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 201, 'INTRODUCED', '{"cis": "0104609990002368212Ov><AAseHw71", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368212Ov><AAseHw71", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 204, 'INTRODUCED', '{"cis": "010460999000236821!hv)8as)/x6iK", "gtin": "04609990002368", "brand": "Пример", "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821!hv)8as)/x6iK", "prVetDocument": null, "expirationDate": "2035-05-05T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 2, 1, 204, 'INTRODUCED', '{"cis": "010460999000236821y7jRnS<8;uD/k", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821y7jRnS<8;uD/k", "prVetDocument": null, "expirationDate": "2031-06-14T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 206, 'INTRODUCED', '{"cis": "010460999000236821''Pk_A+N5WAp.E", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821''Pk_A+N5WAp.E", "prVetDocument": null, "expirationDate": "2035-05-13T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 207, 'INTRODUCED', '{"cis": "0104609990002368218c,I-&1a*;oqZ", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368218c,I-&1a*;oqZ", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 208, 'INTRODUCED', '{"cis": "010460999000236821-5XieN80E8(LA", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821-5XieN80E8(LA", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 209, 'INTRODUCED', '{"cis": "010460999000236821,AvgtCncte!\"D", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821,AvgtCncte!\"D", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 211, 'INTRODUCED', '{"cis": "0104609990002368218BM&IFPd=1<3j", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": null, "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368218BM&IFPd=1<3j", "prVetDocument": null, "expirationDate": "2032-01-13T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 215, 'INTRODUCED', '{"cis": "010460999000236821s-+gcOo:QZa<N", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821s-+gcOo:QZa<N", "prVetDocument": null, "expirationDate": "2034-05-05T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 216, 'INTRODUCED', '{"cis": "0104609990002368212pYY9907Bp?rg", "gtin": "04609990002368", "brand": "Пример", "child": null, "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368212pYY9907Bp?rg", "prVetDocument": null, "expirationDate": "2035-12-08T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 221, 'INTRODUCED', '{"cis": "010460999000236821,bY6a\"''Id?-0e", "gtin": "04609990002368", "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821,bY6a\"''Id?-0e", "prVetDocument": null, "expirationDate": "2032-08-08T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 2, 1, 221, 'INTRODUCED', '{"cis": "010460999000236821dkYChis.J8-cI", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821dkYChis.J8-cI", "prVetDocument": null, "expirationDate": "2035-11-11T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 236, 'INTRODUCED', '{"cis": "010460999000236821oj7z*fI&FHN9V", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821oj7z*fI&FHN9V", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 238, 'INTRODUCED', '{"cis": "010460999000236821&o7.P7y%/C-B3", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821&o7.P7y%/C-B3", "prVetDocument": null, "expirationDate": "2033-09-09T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 241, 'INTRODUCED', '{"cis": "0104609990002368213QBau--8nQFZf", "gtin": "04609990002368", "brand": "Пример", "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368213QBau--8nQFZf", "prVetDocument": null, "expirationDate": "2031-07-03T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": null, "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 243, 'INTRODUCED', '{"cis": "010460999000236821;*LR4Gm!''Ie16", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821;*LR4Gm!''Ie16", "prVetDocument": null, "expirationDate": "2033-12-24T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 244, 'INTRODUCED', '{"cis": "010460999000236821eLBESt-2''K3ya", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821eLBESt-2''K3ya", "prVetDocument": null, "expirationDate": "2031-11-15T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 248, 'INTRODUCED', '{"cis": "010460999000236821a4,W7!_5PDbtI", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": null, "parent": "146099900000000002", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821a4,W7!_5PDbtI", "prVetDocument": null, "expirationDate": "2033-10-02T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:27.817181+00', 1, 1, 255, 'INTRODUCED', '{"cis": "010460999000236821xC7P2HqLs:XGZ", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821xC7P2HqLs:XGZ", "prVetDocument": null, "expirationDate": "2034-12-24T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 1, 2, 45, 'INTRODUCED', '{"cis": "010460999000236821=s+SpRbLgY0&/", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821=s+SpRbLgY0&/", "prVetDocument": null, "expirationDate": "2031-09-25T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 1, 2, 55, 'INTRODUCED', '{"cis": "010460999000236821+0v4p0odAduzk", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": null, "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000002", "ownerName": "ООО \"Фабрика\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821+0v4p0odAduzk", "prVetDocument": null, "expirationDate": "2035-05-13T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 1, 2, 84, 'RETIRED', '{"cis": "010460999000236821*;+24p2:i+,A>", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "child": [], "parent": "", "status": "RETIRED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821*;+24p2:i+,A>", "prVetDocument": null, "expirationDate": "2032-10-22T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "RETAIL", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 1, 2, 106, 'INTRODUCED', '{"cis": "010460999000236821v<Am&udw4+ST:", "gtin": "04609990002368", "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821v<Am&udw4+ST:", "prVetDocument": null, "expirationDate": "2035-05-05T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 1, 2, 119, 'RETIRED', '{"cis": "010460999000236821jX,)rmDgkl?=N", "gtin": "04609990002368", "ogvs": [], "brand": "Пример", "parent": null, "status": "RETIRED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821jX,)rmDgkl?=N", "prVetDocument": null, "expirationDate": "2033-03-03T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "RETAIL", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 2, 2, 131, 'INTRODUCED', '{"cis": "010460999000236821f)7FD4M&PeQS3", "gtin": "04609990002368", "brand": "Пример", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000003", "statusEx": null, "ownerName": "ООО \"Покупатель\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821f)7FD4M&PeQS3", "prVetDocument": null, "expirationDate": "2034-12-24T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 2, 2, 165, 'RETIRED', '{"cis": "010460999000236821k>v+cx1:OmLlb", "gtin": "04609990002368", "ogvs": null, "brand": "Пример", "child": [], "parent": "", "status": "RETIRED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "010460999000236821k>v+cx1:OmLlb", "prVetDocument": null, "expirationDate": "2035-05-13T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "RETAIL", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:29.422443+00', 1, 2, 216, 'RETIRED', '{"cis": "0104609990002368212pYY9907Bp?rg", "gtin": "04609990002368", "brand": "Пример", "child": null, "parent": "", "status": "RETIRED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990002368212pYY9907Bp?rg", "prVetDocument": null, "expirationDate": "2035-12-08T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "RETAIL", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:31.721856+00', 1, 1, 11, 'INTRODUCED', '{"cis": "0104609990000012215\"b3dE7gH9jKm", "gtin": "04609990000012", "brand": "Пример", "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990000012215\"b3dE7gH9jKm", "prVetDocument": null, "expirationDate": "2032-11-23T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:31.721856+00', 1, 1, 28, 'INTRODUCED', '{"cis": "0104609990000012215A&3<E7>H9jKm", "gtin": "04609990000012", "ogvs": [], "brand": "Пример", "child": [], "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000003", "statusEx": "EMPTY", "ownerName": "ООО \"Покупатель\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990000012215A&3<E7>H9jKm", "prVetDocument": null, "expirationDate": "2034-07-19T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:31.721856+00', 1, 1, 34, 'INTRODUCED', '{"cis": "0104609990000012215Ab3''E7gH9jK\"", "gtin": "04609990000012", "ogvs": [], "brand": "Пример", "child": [], "parent": "", "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": "EMPTY", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": null, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990000012215Ab3''E7gH9jK\"", "prVetDocument": null, "expirationDate": "2033-10-06T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:31.721856+00', 1, 1, 83, 'INTRODUCED', '{"cis": "0104609990000012215A(12)E7gH%jK", "gtin": "04609990000012", "ogvs": [], "brand": "Пример", "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990000012215A(12)E7gH%jK", "prVetDocument": null, "expirationDate": "2034-06-26T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:31.721856+00', 3, 1, 165, 'INTRODUCED', '{"cis": "0104609990000012215Ab,dE7g;9jKm", "gtin": "04609990000012", "brand": "Пример", "child": [], "parent": null, "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "markWithdraw": false, "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990000012215Ab,dE7g;9jKm", "prVetDocument": null, "expirationDate": "2033-12-20T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}'),
	('2026-12-26 08:44:31.721856+00', 2, 1, 215, 'INTRODUCED', '{"cis": "0104609990000012215Ab3dE7gH9jKm", "gtin": "04609990000012", "ogvs": [], "brand": "Пример", "child": [], "status": "INTRODUCED", "certDoc": [{"date": "2026-01-15", "type": "CONFORMITY_DECLARATION", "number": "ЕАЭС N RU Д-RU.РА01.В.00001/26"}], "ownerInn": "7700000001", "statusEx": null, "ownerName": "ООО \"Пример\"", "tnVedEaes": "6201400000", "batchNumber": "2026-03-A17", "producerInn": "7700000002", "productName": "Куртка утеплённая с капюшоном, тёмно-синяя", "emissionDate": "2026-03-02T08:15:10.120Z", "emissionType": "LOCAL", "producedDate": "2026-03-01T00:00:00.000Z", "producerName": "ООО \"Фабрика\"", "productGroup": "lp", "requestedCis": "0104609990000012215Ab3dE7gH9jKm", "prVetDocument": null, "expirationDate": "2035-08-24T00:00:00.000Z", "introducedDate": "2026-03-09T11:40:00.000Z", "maxRetailPrice": null, "productGroupId": 1, "tnVedEaesGroup": "6201", "withdrawReason": "", "applicationDate": "2026-03-04T10:02:44.000Z", "generalPackageType": "UNIT"}');
INSERT INTO sverka.token VALUES
	(true, 'simulated-0-1798310667856-1', 2, '2026-12-26 18:14:27.856+00', '2026-12-26 18:44:27.856+00', NULL, NULL);
SELECT pg_catalog.setval('sverka.inbox_id_seq', 1, false);
SELECT pg_catalog.setval('sverka.index_backlog_id_seq', 1, true);
SELECT pg_catalog.setval('sverka.indexes_id_seq', 2, true);
SELECT pg_catalog.setval('sverka.journal_id_seq', 3, true);
SELECT pg_catalog.setval('sverka.runs_id_seq', 1, false);
ALTER TABLE ONLY sverka.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY sverka.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (bucket, id);
ALTER TABLE ONLY sverka.buckets
    ADD CONSTRAINT buckets_pkey PRIMARY KEY (bucket);
ALTER TABLE ONLY sverka.check_pages
    ADD CONSTRAINT check_pages_pkey PRIMARY KEY (bucket, check_id, page);
ALTER TABLE ONLY sverka.checks
    ADD CONSTRAINT checks_idempotency_key_key UNIQUE (idempotency_key);
ALTER TABLE ONLY sverka.checks
    ADD CONSTRAINT checks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.codes
    ADD CONSTRAINT codes_pkey PRIMARY KEY (cis, bucket);
ALTER TABLE ONLY sverka.consumers
    ADD CONSTRAINT consumers_pkey PRIMARY KEY (name, part);
ALTER TABLE ONLY sverka.dropped_indexes
    ADD CONSTRAINT dropped_indexes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (bucket, seq);
ALTER TABLE ONLY sverka.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.inbox_rejected
    ADD CONSTRAINT inbox_rejected_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.index_backlog
    ADD CONSTRAINT index_backlog_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.index_builds
    ADD CONSTRAINT index_builds_pkey PRIMARY KEY (index_id);
ALTER TABLE ONLY sverka.index_entries
    ADD CONSTRAINT index_entries_pkey PRIMARY KEY (bucket, index_id, value_hash, code);
ALTER TABLE ONLY sverka.indexes
    ADD CONSTRAINT indexes_name_key UNIQUE (name);
ALTER TABLE ONLY sverka.indexes
    ADD CONSTRAINT indexes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY sverka.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.parked_events
    ADD CONSTRAINT parked_events_pkey PRIMARY KEY (consumer, bucket, seq);
ALTER TABLE ONLY sverka.past_versions
    ADD CONSTRAINT past_versions_pkey PRIMARY KEY (bucket, code_id, lifecycle_num);
ALTER TABLE ONLY sverka.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (lane);
ALTER TABLE ONLY sverka.quota
    ADD CONSTRAINT quota_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY sverka.registry
    ADD CONSTRAINT registry_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY sverka.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sverka.runs
    ADD CONSTRAINT runs_scheduled_for_key UNIQUE (scheduled_for);
ALTER TABLE ONLY sverka.states
    ADD CONSTRAINT states_pkey PRIMARY KEY (bucket, code_id, lifecycle_num);
ALTER TABLE ONLY sverka.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (singleton);
CREATE UNIQUE INDEX api_keys_name ON sverka.api_keys USING btree (name) WHERE (revoked_at IS NULL);
CREATE INDEX checks_age ON sverka.checks USING btree (created_at);
CREATE INDEX checks_running ON sverka.checks USING btree (created_at) WHERE (ended_at IS NULL);
CREATE INDEX index_entries_removed ON sverka.index_entries USING btree (bucket, removed_at) WHERE (removed_at IS NOT NULL);
CREATE UNIQUE INDEX runs_open ON sverka.runs USING btree ((true)) WHERE (ended_at IS NULL);
CREATE INDEX states_changes ON sverka.states USING btree (bucket, first_seen_at) WHERE (lifecycle_num > 1);
CREATE UNIQUE INDEX versions_current ON sverka.current_versions USING btree (bucket, code_id) WHERE is_current;
CREATE INDEX versions_failing ON sverka.current_versions USING btree (bucket) WHERE ((cause IS NOT NULL) AND (NOT forgotten));
CREATE INDEX versions_recheck ON sverka.current_versions USING btree (bucket, cadence, updated_at) WHERE (is_current AND (record_status = 'PROCESSED'::sverka.record_status) AND (NOT forgotten));
CREATE INDEX versions_waiting ON sverka.current_versions USING btree (bucket, priority DESC, scheduled_at) WHERE ((record_status = 'NEW'::sverka.record_status) AND (NOT forgotten));
