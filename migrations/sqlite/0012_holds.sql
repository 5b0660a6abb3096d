-- Advanced with every change to holds. It also gives their ids.
INSERT INTO counters (name, value) VALUES ('holds', 0);

-- With neither a group nor a job, a hold is on everything.
CREATE TABLE holds (
    id            INTEGER PRIMARY KEY,
    group_id      INTEGER,
    job_id        INTEGER,
    reason        TEXT NOT NULL,
    author        TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    ends_at       INTEGER,
    after_restore INTEGER NOT NULL,
    reminded_at   INTEGER NOT NULL
);
