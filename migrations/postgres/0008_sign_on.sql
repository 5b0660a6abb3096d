-- For a user from a directory: identity_hash stands for the issuer and the subject, and membership
-- is what the directory last said. That counts until confirmed_until, and checked_at is when it was
-- last asked. sealed is the OIDC provider's refresh token.
ALTER TABLE users ADD COLUMN identity_hash TEXT;
ALTER TABLE users ADD COLUMN membership TEXT;
ALTER TABLE users ADD COLUMN confirmed_until BIGINT;
ALTER TABLE users ADD COLUMN checked_at BIGINT;
ALTER TABLE users ADD COLUMN sealed TEXT;
CREATE UNIQUE INDEX users_by_identity ON users (identity_hash);

CREATE TABLE role_mappings (
    id              BIGINT PRIMARY KEY,
    directory_group TEXT NOT NULL,
    rights          TEXT NOT NULL
);

-- Set for a program's token, which has no user and may do only this.
ALTER TABLE api_tokens ADD COLUMN scope TEXT;
