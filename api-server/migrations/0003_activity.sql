-- It outlives the flows that it names.
CREATE TABLE activity (
    -- Starts with the time, so it orders the log.
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people (id),
    created_at BIGINT NOT NULL,
    flow_id TEXT,
    flow_name TEXT,
    deed_json TEXT NOT NULL,
    -- If set, only this person, the doer and the admins see the entry.
    private_to TEXT
);

CREATE INDEX activity_by_flow ON activity (flow_id, id);
CREATE INDEX activity_by_person ON activity (person_id, id);
