-- The zone rules and default zones that admins have, so that they can tell when they differ.
CREATE TABLE zone_settings (
    settings TEXT PRIMARY KEY,
    seen_at  BIGINT NOT NULL
);

-- The offset from UTC, in seconds, with which a cron schedule's next time was worked out.
ALTER TABLE job_cursors ADD COLUMN planned_offset BIGINT;
