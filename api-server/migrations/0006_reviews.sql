-- Whoever writes to these two tables holds the flow's row first.
CREATE TABLE reviews (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    is_open BIGINT NOT NULL,
    review_json TEXT NOT NULL,
    PRIMARY KEY (flow_id, number)
);

CREATE UNIQUE INDEX one_open_review ON reviews (flow_id) WHERE is_open = 1;

-- Each move of `flows.published`, counted from 1. Version 1 is published from the start, without a row.
CREATE TABLE publications (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    position BIGINT NOT NULL,
    version BIGINT NOT NULL,
    replaced BIGINT NOT NULL,
    review BIGINT,
    is_rollback BIGINT NOT NULL,
    person_id TEXT NOT NULL REFERENCES people (id),
    created_at BIGINT NOT NULL,
    PRIMARY KEY (flow_id, position)
);

-- The versions of a review that each person has had before them.
CREATE TABLE review_looks (
    flow_id TEXT NOT NULL REFERENCES flows (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    person_id TEXT NOT NULL REFERENCES people (id),
    version BIGINT NOT NULL,
    PRIMARY KEY (flow_id, number, person_id, version)
);
