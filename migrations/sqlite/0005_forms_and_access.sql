-- The console's forms that have been acted on lately, so that one sent twice acts once. The outcome
-- is NULL while its first sending is under way, and is encrypted with a key that only the form holds.
CREATE TABLE sent_forms (
    form_hash  TEXT PRIMARY KEY,
    claim      INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    outcome    TEXT
);
CREATE INDEX sent_forms_by_age ON sent_forms (created_at);

-- Copies that nobody has turned on yet, which no flow leads to.
CREATE TABLE draft_jobs (
    job_id INTEGER PRIMARY KEY
);

ALTER TABLE users ADD COLUMN disabled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE executor_groups ADD COLUMN job_api INTEGER NOT NULL DEFAULT 0;
