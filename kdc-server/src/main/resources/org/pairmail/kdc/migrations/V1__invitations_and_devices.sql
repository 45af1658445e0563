-- Times are Unix seconds. Hashes are SHA-256 in hexadecimal.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE invitations (
    secret_hash TEXT PRIMARY KEY,
    address     TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL
);

-- An invitation is used once a device names it.
CREATE TABLE devices (
    credential_hash TEXT PRIMARY KEY,
    invitation_hash TEXT NOT NULL UNIQUE REFERENCES invitations (secret_hash),
    address         TEXT NOT NULL,
    enrolled_at     BIGINT NOT NULL
);
