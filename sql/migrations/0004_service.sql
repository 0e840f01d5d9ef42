-- What other programs ask of sverka: checks, the inbox, and the keys of the HTTP API.

-- A check is a list of codes and a time: an answer from `fresh_after` on will do.
CREATE TABLE sverka.checks (
    id          text COLLATE "C" PRIMARY KEY,
    created_at  timestamptz NOT NULL DEFAULT now(),
    fresh_after timestamptz NOT NULL,
    owner       text     NOT NULL, -- the tax number expected, or ''
    ref         text     NOT NULL,
    expiring    interval NOT NULL,
    timeout     interval NOT NULL,

    lines           integer,     -- null until all its pages are stored
    pages           integer,
    idempotency_key text UNIQUE,
    digest          bytea,       -- of the request, which a repeated key must match

    -- Lines by verdict, so far.
    ok      integer NOT NULL DEFAULT 0,
    warn    integer NOT NULL DEFAULT 0,
    unknown integer NOT NULL DEFAULT 0,
    bad     integer NOT NULL DEFAULT 0,

    -- Of a delivery: its lines of goods in JSON, and how deep its boxes have been opened.
    goods text,
    depth smallint,

    driven_until timestamptz,    -- a lease; it only spares processes from doing the same work
    ended_at     timestamptz
);

-- The checks to work on, and those to delete.
CREATE INDEX checks_running ON sverka.checks (created_at) WHERE ended_at IS NULL;
CREATE INDEX checks_age ON sverka.checks (created_at);

-- A check's lines, up to a thousand to a row, in the bucket of its id.
CREATE TABLE sverka.check_pages (
    bucket   smallint NOT NULL,
    pending  smallint NOT NULL, -- lines with no verdict yet
    page     integer  NOT NULL,
    check_id text COLLATE "C" NOT NULL,
    items    text     NOT NULL, -- a JSON array
    PRIMARY KEY (bucket, check_id, page)
);

-- Someone is waiting for the verdicts, and compressing a page would take longer than writing it.
ALTER TABLE sverka.check_pages ALTER COLUMN items SET STORAGE EXTERNAL;

-- Public. It has no constraint, so that a bad code cannot fail another application's transaction.
CREATE TABLE sverka.inbox (
    code         text,
    priority     integer,
    scheduled_at timestamptz,
    ref          text,
    added_at     timestamptz NOT NULL DEFAULT now(),
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

-- Public: the inbox's bad rows, without their crypto tails. They stay until someone deletes them.
CREATE TABLE sverka.inbox_rejected (
    id           bigint PRIMARY KEY,
    code         text,
    priority     integer,
    scheduled_at timestamptz,
    ref          text,
    added_at     timestamptz NOT NULL,
    cause        text        NOT NULL
);

-- A revoked key keeps its row, so revoking the last one does not open the API.
CREATE TABLE sverka.api_keys (
    hash       bytea PRIMARY KEY,
    name       text NOT NULL,
    scope      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);

CREATE UNIQUE INDEX api_keys_name ON sverka.api_keys (name) WHERE revoked_at IS NULL;
