-- A column called sealed is encrypted with a key that is not in the database. It begins with the
-- key's id. The counter secret_key is the id of the key to write with, or 0 while there is none.
INSERT INTO counters (name, value) VALUES ('secret_key', 0), ('secret_id', 0);

-- Where sealed is set, it holds the group's tokens, or the channel's URL and secret.
ALTER TABLE executor_groups ADD COLUMN sealed TEXT;
ALTER TABLE channels ADD COLUMN sealed TEXT;

-- Each value that a secret has had. One that is retired is kept only to mask it in old logs.
CREATE TABLE secrets (
    id         INTEGER PRIMARY KEY,
    group_id   INTEGER NOT NULL,
    name       TEXT NOT NULL,
    sealed     TEXT NOT NULL,
    set_by     TEXT NOT NULL,
    set_at     INTEGER NOT NULL,
    retired_at INTEGER
);
CREATE INDEX secrets_by_group ON secrets (group_id, retired_at);

-- The first key of each admin, so that none writes with a key that another cannot read.
CREATE TABLE admin_keys (
    key_id  INTEGER PRIMARY KEY,
    seen_at INTEGER NOT NULL
);
