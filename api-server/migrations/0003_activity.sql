-- It outlives the flows that it names.
CREATE TABLE activity (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people (id),
    created_at BIGINT NOT NULL,
    flow_id TEXT,
    flow_name TEXT,
    deed_json TEXT NOT NULL
);

CREATE INDEX activity_by_time ON activity (created_at);
CREATE INDEX activity_by_flow ON activity (flow_id, created_at);
