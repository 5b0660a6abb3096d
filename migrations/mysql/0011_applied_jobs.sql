-- The jobs that come from files, each with the `enabled` that its file had when it was last applied.
CREATE TABLE applied_jobs (
    job_id  BIGINT PRIMARY KEY,
    enabled BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
