-- What `turnwise push` sent. The draft may never have been exactly this, yet it is the base of the next merge.
CREATE TABLE checkouts (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    hash TEXT NOT NULL,
    files_json TEXT NOT NULL,
    PRIMARY KEY (flow_id, hash)
);
