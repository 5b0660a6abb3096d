-- The latest values of the counter `directory` that changed one group and no other, so that an
-- admin reloads only that group.
CREATE TABLE directory_changes (
    version  BIGINT PRIMARY KEY,
    group_id BIGINT NOT NULL
);
