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

-- The key is the sign-in name without case or Unicode form. Removing someone clears all three.
ALTER TABLE people ADD COLUMN sign_in_name TEXT;
ALTER TABLE people ADD COLUMN sign_in_key TEXT;
ALTER TABLE people ADD COLUMN password_hash TEXT;
CREATE UNIQUE INDEX people_by_sign_in_key ON people (sign_in_key);

-- An invitation is a token with a role. It and a reset link work only while their maker is an admin.
ALTER TABLE tokens ADD COLUMN name TEXT NOT NULL DEFAULT 'turnwise token';
ALTER TABLE tokens ADD COLUMN created_at BIGINT;
ALTER TABLE tokens ADD COLUMN offered_role TEXT;
ALTER TABLE tokens ADD COLUMN maker_id TEXT;
CREATE INDEX tokens_by_person ON tokens (person_id);
