-- Advanced with every change to holds. It also gives their ids.
INSERT INTO counters (name, value) VALUES ('holds', 0);

-- With neither a group nor a job, a hold is on everything.
CREATE TABLE holds (
    id            BIGINT PRIMARY KEY,
    group_id      BIGINT,
    job_id        BIGINT,
    reason        TEXT NOT NULL,
    author        TEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    ends_at       BIGINT,
    after_restore BIGINT NOT NULL,
    reminded_at   BIGINT NOT NULL
);
