-- Each reads what has been published of one flow. It is the flow's, so it outlasts its maker.
CREATE TABLE fetch_tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    made_by TEXT NOT NULL REFERENCES people (id),
    made_at BIGINT NOT NULL,
    used_at BIGINT
);

CREATE INDEX fetch_tokens_by_flow ON fetch_tokens (flow_id);
