-- A draft as it once stood. Only its name and occasion ever change, and it needs none of the commits before it.
CREATE TABLE versions (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    occasion_json TEXT NOT NULL,
    name TEXT,
    made_by TEXT NOT NULL REFERENCES people (id),
    made_at BIGINT NOT NULL,
    authors_json TEXT NOT NULL,
    -- Who changed what since the version before, and who last changed each node since the first.
    authorship_json TEXT NOT NULL,
    blame_json TEXT NOT NULL,
    source BYTEA NOT NULL,
    keys_json TEXT NOT NULL,
    changes_json TEXT NOT NULL,
    PRIMARY KEY (flow_id, number)
);

ALTER TABLE flows ADD COLUMN published BIGINT NOT NULL DEFAULT 1;
-- The revision at which a pause in work was last dealt with.
ALTER TABLE flows ADD COLUMN paused_revision BIGINT NOT NULL DEFAULT 0;
