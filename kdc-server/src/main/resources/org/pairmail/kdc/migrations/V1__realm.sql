-- For SQLite and PostgreSQL alike. Times are Unix seconds, hashes are SHA-256 in hexadecimal,
-- and a last_period of -1 means that no key has been issued.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- No key is issued for a period before first_period, in which the address was someone else's.
CREATE TABLE addresses (
    address      TEXT PRIMARY KEY,
    kind         TEXT NOT NULL,
    suspended    BIGINT NOT NULL,
    first_period BIGINT NOT NULL,
    last_period  BIGINT NOT NULL,
    self_service BIGINT NOT NULL DEFAULT 1
);
CREATE INDEX addresses_by_kind ON addresses (kind);

-- Who holds an alias or a shared mailbox.
CREATE TABLE holders (
    address TEXT NOT NULL REFERENCES addresses (address),
    person  TEXT NOT NULL REFERENCES addresses (address),
    PRIMARY KEY (address, person)
);
CREATE INDEX holders_by_person ON holders (person);

-- The open ones. An inviter is "admin", "mail" or the id of a device.
CREATE TABLE invitations (
    secret_hash TEXT PRIMARY KEY,
    address     TEXT NOT NULL,
    inviter     TEXT NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE INDEX invitations_by_address ON invitations (address);

CREATE TABLE devices (
    id              TEXT PRIMARY KEY,
    credential_hash TEXT NOT NULL UNIQUE,
    invitation_hash TEXT NOT NULL UNIQUE,
    address         TEXT NOT NULL REFERENCES addresses (address),
    name            TEXT NOT NULL,
    inviter         TEXT NOT NULL,
    enrolled_at     BIGINT NOT NULL,
    seen_at         BIGINT NOT NULL,
    revoked         BIGINT NOT NULL,
    last_period     BIGINT NOT NULL
);
CREATE INDEX devices_by_address ON devices (address);

CREATE TABLE audit (
    number  BIGINT PRIMARY KEY,
    time    BIGINT NOT NULL,
    actor   TEXT NOT NULL,
    source  TEXT NOT NULL,
    action  TEXT NOT NULL,
    address TEXT NOT NULL,
    detail  TEXT NOT NULL,
    hash    TEXT NOT NULL
);

-- The last entry of the audit log. Every writer locks this one row first.
CREATE TABLE audit_head (
    number BIGINT NOT NULL,
    hash   TEXT NOT NULL
);
INSERT INTO audit_head VALUES (0, '');

-- full_at is in microseconds: the time at which the bucket has its whole allowance again.
CREATE TABLE rate_limits (
    bucket   TEXT PRIMARY KEY,
    full_at  BIGINT NOT NULL,
    reported BIGINT NOT NULL
);
