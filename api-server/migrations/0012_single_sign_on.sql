-- Who someone is to an OpenID Connect provider. A row outlasts unlinking and removal, so that no new account is made for it unasked.
CREATE TABLE identities (
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    person_id TEXT NOT NULL REFERENCES people (id),
    known_as TEXT NOT NULL,
    unlinked_at BIGINT,
    PRIMARY KEY (issuer, subject)
);

CREATE INDEX identities_by_person ON identities (person_id);

-- The hashed sign-in names of those who were removed, who may never have linked.
CREATE TABLE departures (
    key_hash TEXT PRIMARY KEY
);
