-- What the webhook has yet to be told. A row is written with its deed, and goes once it is delivered or given up.
CREATE TABLE webhook_events (
    id TEXT PRIMARY KEY,
    -- After all that were waiting when it was written, whatever the servers' clocks say.
    position BIGINT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    failures BIGINT NOT NULL,
    due_at BIGINT NOT NULL
);

-- Tries at passwords. Without a row, the allowance is whole.
CREATE TABLE allowances (
    key_hash TEXT PRIMARY KEY,
    whole_at BIGINT NOT NULL
);
