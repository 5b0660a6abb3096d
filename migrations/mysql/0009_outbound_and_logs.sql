-- NULL until an admin has tried to connect to it, empty if it could, and otherwise why not.
ALTER TABLE executors ADD COLUMN unreachable MEDIUMTEXT;

-- Calls to outbound executors and their answers, on their way between admins.
CREATE TABLE relayed_calls (
    id         BIGINT PRIMARY KEY,
    mailbox    MEDIUMTEXT NOT NULL,
    stage      BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    message    MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A search goes through the attempts by when they were sent.
ALTER TABLE log_copies ADD COLUMN sent_at BIGINT;
UPDATE log_copies SET sent_at = (SELECT created_at FROM runs WHERE runs.id = log_copies.run_id);
CREATE INDEX log_copies_by_time ON log_copies (sent_at, attempt_id, run_id);

-- The end of a running attempt's log. It stays unless the attempt succeeds.
CREATE TABLE log_tails (
    attempt_id BIGINT PRIMARY KEY,
    run_id     BIGINT NOT NULL,
    sent_at    BIGINT NOT NULL,
    first_line BIGINT NOT NULL,
    next_line  BIGINT NOT NULL,
    content    MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
CREATE INDEX log_tails_by_run ON log_tails (run_id);
CREATE INDEX log_tails_by_time ON log_tails (sent_at, attempt_id, run_id);

-- The logs that are being fetched from executors which do not send them.
CREATE TABLE log_fetches (
    attempt_id  BIGINT PRIMARY KEY,
    run_id      BIGINT NOT NULL,
    next_try_at BIGINT NOT NULL,
    tries       BIGINT NOT NULL,
    next_line   BIGINT NOT NULL,
    lines_shown BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
CREATE INDEX log_fetches_due ON log_fetches (next_try_at);

-- The objects of the log store. Until held_until, one is not merged, or not deleted.
CREATE TABLE log_objects (
    id               BIGINT PRIMARY KEY,
    name             MEDIUMTEXT NOT NULL,
    stage            BIGINT NOT NULL,
    merge_level      BIGINT NOT NULL,
    written_at       BIGINT NOT NULL,
    held_until       BIGINT NOT NULL,
    first_sent_at    BIGINT NOT NULL,
    last_sent_at     BIGINT NOT NULL,
    first_attempt_id BIGINT NOT NULL,
    last_attempt_id  BIGINT NOT NULL,
    layout           MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
CREATE INDEX log_objects_by_age ON log_objects (stage, merge_level, written_at);
CREATE INDEX log_objects_by_time ON log_objects (stage, last_sent_at, first_sent_at);
CREATE INDEX log_objects_by_attempt ON log_objects (stage, last_attempt_id, first_attempt_id);

-- So that a search can say whose logs it could not reach.
CREATE TABLE departed_executors (
    group_id BIGINT NOT NULL,
    address  VARCHAR(255) NOT NULL,
    left_at  BIGINT NOT NULL,
    PRIMARY KEY (group_id, address)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
