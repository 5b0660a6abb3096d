-- Format 2 knows a due time by the schedule's own time, scheduled_for. It fires `shift` later.
-- No statement here rewrites a large table. admin/src/store/upgrade/ then converts the rows that
-- need it, in batches.

-- First, as an admin of format 1 can lock no job once this column has another name.
ALTER TABLE job_cursors RENAME COLUMN entangled TO needs_live_runs;
-- next_due_at less next_shift is the job's first unanswered time.
ALTER TABLE job_cursors ADD COLUMN next_shift INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job_cursors ADD COLUMN answered_through INTEGER NOT NULL DEFAULT 0;
ALTER TABLE job_cursors ADD COLUMN answered_ahead TEXT;
ALTER TABLE job_cursors ADD COLUMN rewound_from INTEGER;
ALTER TABLE job_cursors ADD COLUMN paused_before TEXT;

-- What is kept of due times whose records are gone. model/forgotten.rs explains the columns.
CREATE TABLE forgotten_times (
    job_id        INTEGER NOT NULL,
    revision      INTEGER NOT NULL,
    source        INTEGER NOT NULL,
    first_time    INTEGER NOT NULL,
    last_time     INTEGER NOT NULL,
    was_missed    INTEGER NOT NULL,
    newest_run_id INTEGER NOT NULL,
    PRIMARY KEY (job_id, revision, source, first_time)
) WITHOUT ROWID;
INSERT INTO forgotten_times
    SELECT k.job_id, c.revision, 0, k.due_at, k.due_at, 0, 0
    FROM cleared_due_times k JOIN job_cursors c ON c.job_id = k.job_id WHERE k.due_at >= c.next_due_at;
DROP TABLE cleared_due_times;

ALTER TABLE runs RENAME COLUMN due_at TO scheduled_for;
ALTER TABLE runs ADD COLUMN shift INTEGER NOT NULL DEFAULT 0;

-- An index of the records that answer for a stretch of skipped times.
CREATE TABLE skipped_stretches (
    run_id     INTEGER PRIMARY KEY,
    job_id     INTEGER NOT NULL,
    first_time INTEGER NOT NULL,
    last_time  INTEGER NOT NULL
);
CREATE INDEX skipped_stretches_by_job ON skipped_stretches (job_id, last_time);

-- An index by due_at of the few runs that neither their id nor their own time leads to: those
-- that were created long after it, as by a backfill, and those that a calendar has moved.
CREATE TABLE displaced_runs (
    run_id INTEGER PRIMARY KEY,
    due_at INTEGER NOT NULL
);
CREATE INDEX displaced_runs_by_time ON displaced_runs (due_at);

-- Where in the order of ids the clock stepped back. Between two steps, later ids are later runs.
CREATE TABLE clock_steps (
    run_id INTEGER PRIMARY KEY
);

ALTER TABLE flows RENAME COLUMN due_at TO scheduled_for;
ALTER TABLE flows ADD COLUMN shift INTEGER NOT NULL DEFAULT 0;
ALTER TABLE flows ADD COLUMN spread INTEGER NOT NULL DEFAULT 0;
-- Here and below, last_state is set when the run is deleted.
ALTER TABLE flow_runs ADD COLUMN last_state TEXT;

ALTER TABLE backfill_times RENAME COLUMN due_at TO scheduled_for;
ALTER TABLE backfill_times ADD COLUMN shift INTEGER NOT NULL DEFAULT 0;
ALTER TABLE backfill_times ADD COLUMN spread INTEGER NOT NULL DEFAULT 0;
ALTER TABLE backfill_times ADD COLUMN last_state TEXT;
CREATE INDEX backfill_times_by_run ON backfill_times (run_id);

-- The last id that the conversion has done.
INSERT INTO counters (name, value) VALUES ('upgraded_job', 0), ('upgraded_run', 0), ('upgraded_backfill', 0);
