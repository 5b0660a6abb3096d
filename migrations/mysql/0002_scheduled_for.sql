-- Format 2 knows a due time by the schedule's own time, scheduled_for. It fires `shift` later.
-- No statement here rewrites a large table. admin/src/store/upgrade/ then converts the rows that
-- need it, in batches.

-- First, as an admin of format 1 can lock no job once this column has another name.
ALTER TABLE job_cursors RENAME COLUMN entangled TO needs_live_runs;
-- next_due_at less next_shift is the job's first unanswered time.
ALTER TABLE job_cursors ADD COLUMN next_shift BIGINT NOT NULL DEFAULT 0;
ALTER TABLE job_cursors ADD COLUMN answered_through BIGINT NOT NULL DEFAULT 0;
ALTER TABLE job_cursors ADD COLUMN answered_ahead MEDIUMTEXT;
ALTER TABLE job_cursors ADD COLUMN rewound_from BIGINT;
ALTER TABLE job_cursors ADD COLUMN paused_before TEXT;

-- What is kept of due times whose records are gone. model/forgotten.rs explains the columns.
CREATE TABLE forgotten_times (
    job_id        BIGINT NOT NULL,
    revision      BIGINT NOT NULL,
    source        BIGINT NOT NULL,
    first_time    BIGINT NOT NULL,
    last_time     BIGINT NOT NULL,
    was_missed    BIGINT NOT NULL,
    newest_run_id BIGINT NOT NULL,
    PRIMARY KEY (job_id, revision, source, first_time)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
INSERT INTO forgotten_times
    SELECT k.job_id, c.revision, 0, k.due_at, k.due_at, 0, 0
    FROM cleared_due_times k JOIN job_cursors c ON c.job_id = k.job_id WHERE k.due_at >= c.next_due_at;
DROP TABLE cleared_due_times;

ALTER TABLE runs RENAME COLUMN due_at TO scheduled_for;
ALTER TABLE runs ADD COLUMN shift BIGINT NOT NULL DEFAULT 0;

-- An index of the records that answer for a stretch of skipped times.
CREATE TABLE skipped_stretches (
    run_id     BIGINT PRIMARY KEY,
    job_id     BIGINT NOT NULL,
    first_time BIGINT NOT NULL,
    last_time  BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
CREATE INDEX skipped_stretches_by_job ON skipped_stretches (job_id, last_time);

-- An index by due_at of the few runs that neither their id nor their own time leads to: those
-- that were created long after it, as by a backfill, and those that a calendar has moved.
CREATE TABLE displaced_runs (
    run_id BIGINT PRIMARY KEY,
    due_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
CREATE INDEX displaced_runs_by_time ON displaced_runs (due_at);

-- Where in the order of ids the clock stepped back. Between two steps, later ids are later runs.
CREATE TABLE clock_steps (
    run_id BIGINT PRIMARY KEY
);

ALTER TABLE flows RENAME COLUMN due_at TO scheduled_for;
ALTER TABLE flows ADD COLUMN shift BIGINT NOT NULL DEFAULT 0;
ALTER TABLE flows ADD COLUMN spread BIGINT NOT NULL DEFAULT 0;
-- Here and below, last_state is set when the run is deleted.
ALTER TABLE flow_runs ADD COLUMN last_state VARCHAR(16);

ALTER TABLE backfill_times RENAME COLUMN due_at TO scheduled_for;
ALTER TABLE backfill_times ADD COLUMN shift BIGINT NOT NULL DEFAULT 0;
ALTER TABLE backfill_times ADD COLUMN spread BIGINT NOT NULL DEFAULT 0;
ALTER TABLE backfill_times ADD COLUMN last_state VARCHAR(16);
CREATE INDEX backfill_times_by_run ON backfill_times (run_id);

-- The last id that the conversion has done.
INSERT INTO counters (name, value) VALUES ('upgraded_job', 0), ('upgraded_run', 0), ('upgraded_backfill', 0);
