CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    removed_at BIGINT
);

-- Whatever was done before there were accounts is the owner's.
INSERT INTO people (id, name, role, created_at) VALUES ('owner', 'Owner', 'admin', 0);
ALTER TABLE tokens ADD COLUMN person_id TEXT NOT NULL DEFAULT 'owner';
ALTER TABLE commits ADD COLUMN author_id TEXT NOT NULL DEFAULT 'owner';
