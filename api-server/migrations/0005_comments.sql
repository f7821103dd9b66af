CREATE TABLE threads (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    anchor_json TEXT NOT NULL,
    place_json TEXT NOT NULL,
    resolved_by TEXT REFERENCES people (id),
    resolved_at BIGINT,
    PRIMARY KEY (flow_id, id)
);

-- The text is bytes, since PostgreSQL refuses NUL in text. A deleted comment loses its text but keeps
-- its row, so that a late retry cannot bring it back.
CREATE TABLE comments (
    flow_id TEXT NOT NULL,
    id TEXT NOT NULL,
    thread_id TEXT NOT NULL,
    -- Counts the comments of a flow, whatever the servers' clocks say.
    serial BIGINT NOT NULL,
    author_id TEXT NOT NULL REFERENCES people (id),
    body BYTEA NOT NULL,
    mentions_json TEXT NOT NULL,
    written_at BIGINT NOT NULL,
    edited_at BIGINT,
    deleted_at BIGINT,
    PRIMARY KEY (flow_id, id),
    FOREIGN KEY (flow_id, thread_id) REFERENCES threads (flow_id, id) ON DELETE CASCADE
);

CREATE INDEX comments_by_thread ON comments (flow_id, thread_id, serial);

CREATE TABLE unread_comments (
    flow_id TEXT NOT NULL,
    comment_id TEXT NOT NULL,
    person_id TEXT NOT NULL REFERENCES people (id),
    PRIMARY KEY (flow_id, comment_id, person_id),
    FOREIGN KEY (flow_id, comment_id) REFERENCES comments (flow_id, id) ON DELETE CASCADE
);

CREATE INDEX unread_comments_by_person ON unread_comments (person_id);
