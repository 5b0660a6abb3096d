-- The zone rules and default zones that admins have, so that they can tell when they differ.
CREATE TABLE zone_settings (
    settings VARCHAR(255) PRIMARY KEY,
    seen_at  BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The offset from UTC, in seconds, with which a cron schedule's next time was worked out.
ALTER TABLE job_cursors ADD COLUMN planned_offset BIGINT;
