-- The jobs that come from files, each with the `enabled` that its file had when it was last applied.
CREATE TABLE applied_jobs (
    job_id  BIGINT PRIMARY KEY,
    enabled BIGINT NOT NULL
);
