-- Advanced with every change to holds. It also gives their ids.
INSERT INTO counters (name, value) VALUES ('holds', 0);

-- With neither a group nor a job, a hold is on everything.
CREATE TABLE holds (
    id            BIGINT PRIMARY KEY,
    group_id      BIGINT,
    job_id        BIGINT,
    reason        MEDIUMTEXT NOT NULL,
    author        MEDIUMTEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    ends_at       BIGINT,
    after_restore BIGINT NOT NULL,
    reminded_at   BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
