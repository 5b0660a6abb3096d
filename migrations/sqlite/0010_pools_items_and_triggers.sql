-- The labels that an administrator has given to executors, by their addresses.
ALTER TABLE executor_groups ADD COLUMN labels TEXT;

-- The jobs that a revision names in wait_for, and those of each job's current revision.
ALTER TABLE job_revisions ADD COLUMN awaited_ids TEXT;
CREATE TABLE job_waits (
    job_id     INTEGER NOT NULL,
    awaited_id INTEGER NOT NULL,
    PRIMARY KEY (job_id, awaited_id)
);

-- Advanced by whoever gives out slots, so that they are given one after another.
INSERT INTO counters (name, value) VALUES ('pool_grants', 0);

-- Without group_ids, every group may use the pool.
CREATE TABLE pools (
    name_key  TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    slots     INTEGER NOT NULL,
    group_ids TEXT
);

-- The pools that each job's current revision names.
CREATE TABLE job_pools (
    job_id   INTEGER NOT NULL,
    pool_key TEXT NOT NULL,
    PRIMARY KEY (job_id, pool_key)
);
CREATE INDEX job_pools_by_pool ON job_pools (pool_key);

-- An index of the attempts that hold or want slots, written together with them. pool_keys has the
-- keys of all its pools, in order and between commas. A slot is held while held_until is to come.
-- told_at is when people were last told that a lost attempt keeps it.
CREATE TABLE pool_claims (
    attempt_id INTEGER PRIMARY KEY,
    run_id     INTEGER NOT NULL,
    job_id     INTEGER NOT NULL,
    pool_keys  TEXT NOT NULL,
    precedence INTEGER NOT NULL,
    held_until INTEGER NOT NULL,
    told_at    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX pool_claims_in_order ON pool_claims (held_until, pool_keys, precedence, run_id, attempt_id);

-- The items of a run, unless they are those that its job's revision lists.
CREATE TABLE item_lists (
    run_id INTEGER PRIMARY KEY,
    items  TEXT NOT NULL
);

-- The attempts of items whose outcome cannot change. They move here from later_attempts, so that
-- a transaction does not load them.
CREATE TABLE settled_attempts (
    id      INTEGER PRIMARY KEY,
    run_id  INTEGER NOT NULL,
    details TEXT NOT NULL
);
CREATE INDEX settled_attempts_by_run ON settled_attempts (run_id);

-- pending_at is due_at until the trigger has fired or was cancelled, and NULL after that.
CREATE TABLE delayed_triggers (
    id         INTEGER PRIMARY KEY,
    job_id     INTEGER NOT NULL,
    key_hash   TEXT,
    due_at     INTEGER NOT NULL,
    pending_at INTEGER,
    ended_at   INTEGER,
    run_id     INTEGER,
    details    TEXT NOT NULL
);
CREATE INDEX delayed_triggers_pending ON delayed_triggers (job_id, pending_at, id);
CREATE UNIQUE INDEX delayed_triggers_by_key ON delayed_triggers (job_id, key_hash);
CREATE INDEX delayed_triggers_by_end ON delayed_triggers (ended_at);

-- For each job with pending triggers: how many, and when to look at them next.
CREATE TABLE trigger_queues (
    job_id  INTEGER PRIMARY KEY,
    pending INTEGER NOT NULL,
    look_at INTEGER NOT NULL
);
CREATE INDEX trigger_queues_due ON trigger_queues (look_at);

-- The id is the job's. Only hashes of the URLs' tokens are kept, and sealed is the signing secret.
CREATE TABLE webhooks (
    id           INTEGER PRIMARY KEY,
    token_hash   TEXT NOT NULL,
    former_hash  TEXT,
    former_until INTEGER NOT NULL,
    signature    TEXT NOT NULL,
    sealed       TEXT,
    per_minute   INTEGER NOT NULL,
    minute_at    INTEGER NOT NULL,
    deliveries   INTEGER NOT NULL,
    issued_by    TEXT NOT NULL,
    issued_at    INTEGER NOT NULL
);
CREATE UNIQUE INDEX webhooks_by_token ON webhooks (token_hash);
CREATE INDEX webhooks_by_former_token ON webhooks (former_hash);
