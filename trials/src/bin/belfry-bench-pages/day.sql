-- One day's runs, and what the admin would have written with them.

CREATE TEMPORARY TABLE drawn AS
SELECT id, job_id, group_id, due_at, previous_id, executor, kind, draw, late, late_log,
       CASE draw % 2003 WHEN 1 THEN 'manual' WHEN 2 THEN 'api' ELSE 'schedule' END AS cause,
       COALESCE(e.state, 'succeeded') AS state,
       e.head || (100 + draw % 9000) || e.tail AS reason,
       CASE WHEN due_at + late + took < {end} THEN due_at + late + took ELSE due_at + late + 2 END AS finished_at
FROM (
    SELECT d.*, j.group_id, j.executor, j.duration * (70 + draw % 61) / 100 AS took,
           CASE WHEN d.id > j.broken_after THEN d.job_id % 11
                -- Once in 19 hours, the database is down for 10 minutes.
                WHEN due_at / 600000 % 114 = 0 AND draw % 3 = 0 THEN 10
                WHEN draw % 10000 < j.mishaps THEN (d.job_id + draw % 3) % 13
           END AS drawn_kind
    FROM (
        SELECT {id_before} + place AS id, job_id, {start} + due_offset AS due_at,
               CASE WHEN {id_before} + place_before > 0 THEN {id_before} + place_before END AS previous_id,
               ({id_before} + place) * ({id_before} + place) % 1000003 * 7919 % 999983 AS draw
        FROM seed_day WHERE {id_before} + place > 0
    ) d JOIN seed_jobs j ON j.job_id = d.job_id
) r
JOIN seed_lateness l ON l.step = draw % (700 + due_at / 3600000 * (due_at / 3600000) % 293)
LEFT JOIN seed_endings e ON e.kind = drawn_kind;

INSERT INTO runs (id, job_id, group_id, revision, cause, scheduled_for, scheduled_job_id, created_at, root_id,
                  previous_id, state, reason, finished_at, details)
SELECT id, job_id, group_id, 1, cause, due_at, CASE WHEN cause = 'schedule' THEN job_id END, due_at, id,
       previous_id, state, reason, finished_at,
       '{"attempt":{"number":1,"state":"' || state || COALESCE('","message":"' || reason, '')
       || '","delivery":{"executor":"' || executor || '","sent_at":' || (due_at + late)
       || ',"journal":"seeded"},"started_at":' || (due_at + late + 1) || ',"finished_at":' || finished_at || '}}'
FROM drawn ORDER BY id;

INSERT INTO unsuccessful_runs (run_id, job_id, group_id, state, failed_at, fingerprint)
SELECT id, job_id, group_id, state, CASE WHEN kind < 11 THEN finished_at END, CASE WHEN kind < 11 THEN kind END
FROM drawn WHERE kind IS NOT NULL ORDER BY id;

-- An hour that two days share gets a row from each.
INSERT INTO run_totals (group_id, hour_start, stripe, succeeded, failed, timed_out, killed, lost, skipped,
                        late_runs, late_logs, late_worst)
SELECT group_id, due_at / 3600000 * 3600000, {stripe},
       COUNT(*) FILTER (WHERE state = 'succeeded'), COUNT(*) FILTER (WHERE state = 'failed'),
       COUNT(*) FILTER (WHERE state = 'timed_out'), COUNT(*) FILTER (WHERE state = 'killed'),
       COUNT(*) FILTER (WHERE state = 'lost'), COUNT(*) FILTER (WHERE state = 'skipped'),
       COUNT(*) FILTER (WHERE cause = 'schedule'),
       COALESCE(SUM(late_log) FILTER (WHERE cause = 'schedule'), 0),
       COALESCE(MAX(late) FILTER (WHERE cause = 'schedule'), 0)
FROM drawn GROUP BY 1, 2;

DROP TABLE drawn;
