-- The small tables through which processes agree. None is joined with a bucketed one.

-- The registry's token. Workers read and update this row; nothing else creates it.
CREATE TABLE sverka.token (
    singleton     boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    value         text,
    generation    bigint NOT NULL DEFAULT 0, -- tells a late 401 from a fresh one
    refresh_at    timestamptz,
    expires_at    timestamptz,
    signer        bigint,                    -- who is signing in, under a lease
    signing_until timestamptz
);

INSERT INTO sverka.token DEFAULT VALUES;

-- What is known of the registry: its host, and whether it may be asked.
CREATE TABLE sverka.registry (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    host      text,

    -- The breaker.
    down_since timestamptz,
    cause      text,
    strikes    integer NOT NULL DEFAULT 0, -- failures since a batch last passed
    probe_at   timestamptz,
    prober     bigint,                     -- the node whose probe is under way

    -- After a 429, turns are this many times further apart for a while.
    slowdown   integer NOT NULL DEFAULT 1,
    slow_until timestamptz,

    -- Until then, an operator accepts that known codes turn NOT_FOUND in bulk.
    accept_not_found_until timestamptz
);

INSERT INTO sverka.registry DEFAULT VALUES;

-- The last turn given out. Unlogged, or waiting for commits would eat the turns;
-- a crash empties it, and the next request puts the row back.
CREATE UNLOGGED TABLE sverka.quota (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    last_turn timestamptz NOT NULL
);

INSERT INTO sverka.quota (last_turn) VALUES ('epoch');

-- Every process that works on codes. Those that serve share the buckets out.
CREATE TABLE sverka.nodes (
    id                  bigint PRIMARY KEY,
    name                text    NOT NULL,
    serving             boolean NOT NULL,
    workers             integer NOT NULL,
    requests_per_second double precision NOT NULL,
    started_at          timestamptz NOT NULL DEFAULT now(),
    expires_at          timestamptz NOT NULL,

    -- How its workers have spent the last minute, and what they got done.
    idle_share          double precision NOT NULL DEFAULT 1,
    quota_share         double precision NOT NULL DEFAULT 0,
    api_share           double precision NOT NULL DEFAULT 0,
    database_share      double precision NOT NULL DEFAULT 0,
    sent_per_second     double precision NOT NULL DEFAULT 0,
    codes_per_second    double precision NOT NULL DEFAULT 0,
    rechecks_per_second double precision NOT NULL DEFAULT 0,
    latency_seconds     double precision NOT NULL DEFAULT 0
);

CREATE TABLE sverka.pauses (
    lane      text PRIMARY KEY,
    paused_by text    NOT NULL,
    reason    text    NOT NULL,
    automatic boolean NOT NULL, -- sverka paused it, and waiting will not help
    since     timestamptz NOT NULL DEFAULT now(),
    until     timestamptz
);

-- Who paused, resumed or accepted what, and why.
CREATE TABLE sverka.journal (
    at     timestamptz NOT NULL DEFAULT now(),
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor  text NOT NULL,
    action text NOT NULL,
    reason text NOT NULL
);

-- The daily runs.
CREATE TABLE sverka.runs (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scheduled_for timestamptz UNIQUE,   -- null when started by hand
    day           timestamptz NOT NULL, -- the start of the day whose due codes it takes
    started_at    timestamptz NOT NULL DEFAULT now(),
    deadline      timestamptz NOT NULL,
    ended_at      timestamptz,
    complete      boolean NOT NULL DEFAULT false,
    due           bigint,               -- null until counted

    -- The buckets' running totals at its start, and their growth since.
    checked_before bigint NOT NULL,
    changed_before bigint NOT NULL,
    failed_before  bigint NOT NULL,
    checked        bigint NOT NULL DEFAULT 0,
    changed        bigint NOT NULL DEFAULT 0,
    failed         bigint NOT NULL DEFAULT 0,

    observed_at     timestamptz NOT NULL DEFAULT now(),
    lost_to_outages interval NOT NULL DEFAULT '0',
    lost_to_pauses  interval NOT NULL DEFAULT '0'
);

-- One run is open at a time.
CREATE UNIQUE INDEX runs_open ON sverka.runs ((true)) WHERE ended_at IS NULL;
