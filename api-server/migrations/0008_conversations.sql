-- A token either fetches its flow or runs it. Those that exist only fetch.
ALTER TABLE fetch_tokens ADD COLUMN may_run BIGINT NOT NULL DEFAULT 0;

-- Whatever may hold a visitor's or a designer's text is JSON, which escapes NUL.
CREATE TABLE conversations (
    -- It begins with the time of the start, so ids are in that order.
    id TEXT PRIMARY KEY,
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    version BIGINT NOT NULL,
    -- The number of the latest step. A turn is kept only if this has not changed meanwhile.
    latest BIGINT NOT NULL,
    status_json TEXT NOT NULL,
    node_json TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    state_json TEXT NOT NULL
);

CREATE INDEX conversations_by_flow ON conversations (flow_id, id);

CREATE TABLE conversation_steps (
    conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    -- Of the idempotency key with its scope, and of what was sent under that key.
    key_hash TEXT UNIQUE,
    request_hash TEXT,
    step_json TEXT NOT NULL,
    PRIMARY KEY (conversation_id, number)
);
