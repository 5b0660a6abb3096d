-- For a user from a directory: identity_hash stands for the issuer and the subject, and membership
-- is what the directory last said. That counts until confirmed_until, and checked_at is when it was
-- last asked. sealed is the OIDC provider's refresh token.
ALTER TABLE users ADD COLUMN identity_hash VARCHAR(64);
ALTER TABLE users ADD COLUMN membership MEDIUMTEXT;
ALTER TABLE users ADD COLUMN confirmed_until BIGINT;
ALTER TABLE users ADD COLUMN checked_at BIGINT;
ALTER TABLE users ADD COLUMN sealed MEDIUMTEXT;
CREATE UNIQUE INDEX users_by_identity ON users (identity_hash);

CREATE TABLE role_mappings (
    id              BIGINT PRIMARY KEY,
    directory_group MEDIUMTEXT NOT NULL,
    rights          MEDIUMTEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Set for a program's token, which has no user and may do only this.
ALTER TABLE api_tokens ADD COLUMN scope MEDIUMTEXT;
