-- The commits up to this revision have left the log.
ALTER TABLE flows ADD COLUMN compacted BIGINT NOT NULL DEFAULT 0;

-- What is left of such a commit, so that a late retry of its batch is still harmless.
CREATE TABLE receipts (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    batch_id TEXT NOT NULL,
    revision BIGINT NOT NULL,
    author_id TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (flow_id, batch_id)
);

-- Drafts that `turnwise pull` took. Each is the base of a later merge, so it outlasts the log.
CREATE TABLE kept_revisions (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    files_json TEXT NOT NULL,
    PRIMARY KEY (flow_id, revision)
);
