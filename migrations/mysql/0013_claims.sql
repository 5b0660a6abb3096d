-- Never advanced. The admin that is claiming due jobs holds its lock.
INSERT INTO counters (name, value) VALUES ('claim_turn', 0);

-- MySQL has no partial index, so the runs that have ended are in this one too. In the order of
-- their ids they are appended. In the order of their jobs, each job would keep a page in use.
ALTER TABLE runs DROP INDEX runs_live, ADD INDEX runs_live (wake_at, id, job_id);
