-- The console's forms that have been acted on lately, so that one sent twice acts once. The outcome
-- is NULL while its first sending is under way, and is encrypted with a key that only the form holds.
CREATE TABLE sent_forms (
    form_hash  VARCHAR(64) PRIMARY KEY,
    claim      BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    outcome    MEDIUMTEXT
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
CREATE INDEX sent_forms_by_age ON sent_forms (created_at);

-- Copies that nobody has turned on yet, which no flow leads to.
CREATE TABLE draft_jobs (
    job_id BIGINT PRIMARY KEY
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

ALTER TABLE users ADD COLUMN disabled BIGINT NOT NULL DEFAULT 0;
ALTER TABLE executor_groups ADD COLUMN job_api BIGINT NOT NULL DEFAULT 0;
