-- One text for SQLite and PostgreSQL. Times are milliseconds since 1970.

CREATE TABLE flows (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    filename TEXT NOT NULL,
    dialect TEXT NOT NULL,
    flow_count BIGINT NOT NULL,
    node_count BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    deleted_at BIGINT
);

-- A draft as it stood at one revision. The file is bytes, since PostgreSQL refuses NUL in text.
CREATE TABLE snapshots (
    flow_id TEXT PRIMARY KEY REFERENCES flows (id) ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    source BYTEA NOT NULL,
    keys_json TEXT NOT NULL,
    changes_json TEXT NOT NULL
);

CREATE TABLE commits (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    batch_id TEXT NOT NULL,
    edits_json TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (flow_id, revision),
    UNIQUE (flow_id, batch_id)
);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
