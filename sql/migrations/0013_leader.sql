-- One row: the process that does the upkeep, and the settings that all processes share. See package leader.
CREATE TABLE sverka.leader (
    singleton  boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    node       bigint      NOT NULL DEFAULT 0,
    daemon     boolean     NOT NULL DEFAULT false,
    renewed_at timestamptz NOT NULL DEFAULT now(),
    lease      interval    NOT NULL DEFAULT '0',
    settings   jsonb       NOT NULL
);
INSERT INTO sverka.leader (settings) SELECT jsonb_build_object('review', settings) FROM sverka.reviewer;

ALTER TABLE sverka.reviewer DROP settings;
DROP TABLE sverka.daemon_settings;
