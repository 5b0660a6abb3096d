-- Runs once the rows of format 1 are converted.

-- Too high a value only costs a look-up, and this one needs no search by job.
UPDATE job_cursors SET answered_through = GREATEST(
    COALESCE((SELECT MAX(scheduled_for) FROM runs), 0),
    COALESCE((SELECT MAX(last_time) FROM skipped_stretches), 0),
    COALESCE((SELECT MAX(last_time) FROM forgotten_times), 0));

DELETE FROM counters WHERE name IN ('upgraded_job', 'upgraded_run', 'upgraded_backfill');
