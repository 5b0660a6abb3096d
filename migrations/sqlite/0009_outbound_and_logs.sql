-- NULL until an admin has tried to connect to it, empty if it could, and otherwise why not.
ALTER TABLE executors ADD COLUMN unreachable TEXT;

-- Calls to outbound executors and their answers, on their way between admins.
CREATE TABLE relayed_calls (
    id         INTEGER PRIMARY KEY,
    mailbox    TEXT NOT NULL,
    stage      INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    message    TEXT NOT NULL
);

-- A search goes through the attempts by when they were sent.
ALTER TABLE log_copies ADD COLUMN sent_at INTEGER;
UPDATE log_copies SET sent_at = (SELECT created_at FROM runs WHERE runs.id = log_copies.run_id);
CREATE INDEX log_copies_by_time ON log_copies (sent_at, attempt_id, run_id);

-- The end of a running attempt's log. It stays unless the attempt succeeds.
CREATE TABLE log_tails (
    attempt_id INTEGER PRIMARY KEY,
    run_id     INTEGER NOT NULL,
    sent_at    INTEGER NOT NULL,
    first_line INTEGER NOT NULL,
    next_line  INTEGER NOT NULL,
    content    TEXT NOT NULL
);
CREATE INDEX log_tails_by_run ON log_tails (run_id);
CREATE INDEX log_tails_by_time ON log_tails (sent_at, attempt_id, run_id);

-- The logs that are being fetched from executors which do not send them.
CREATE TABLE log_fetches (
    attempt_id  INTEGER PRIMARY KEY,
    run_id      INTEGER NOT NULL,
    next_try_at INTEGER NOT NULL,
    tries       INTEGER NOT NULL,
    next_line   INTEGER NOT NULL,
    lines_shown INTEGER NOT NULL
);
CREATE INDEX log_fetches_due ON log_fetches (next_try_at);

-- The objects of the log store. Until held_until, one is not merged, or not deleted.
CREATE TABLE log_objects (
    id               INTEGER PRIMARY KEY,
    name             TEXT NOT NULL,
    stage            INTEGER NOT NULL,
    merge_level      INTEGER NOT NULL,
    written_at       INTEGER NOT NULL,
    held_until       INTEGER NOT NULL,
    first_sent_at    INTEGER NOT NULL,
    last_sent_at     INTEGER NOT NULL,
    first_attempt_id INTEGER NOT NULL,
    last_attempt_id  INTEGER NOT NULL,
    layout           TEXT NOT NULL
);
CREATE INDEX log_objects_by_age ON log_objects (stage, merge_level, written_at);
CREATE INDEX log_objects_by_time ON log_objects (stage, last_sent_at, first_sent_at);
CREATE INDEX log_objects_by_attempt ON log_objects (stage, last_attempt_id, first_attempt_id);

-- So that a search can say whose logs it could not reach.
CREATE TABLE departed_executors (
    group_id INTEGER NOT NULL,
    address  TEXT NOT NULL,
    left_at  INTEGER NOT NULL,
    PRIMARY KEY (group_id, address)
);
