-- The console's administrators, and their sessions.

-- The console's accounts. subject is empty until the account has signed on.
CREATE TABLE administrators (
    address  TEXT PRIMARY KEY,
    role     TEXT NOT NULL,
    subject  TEXT NOT NULL,
    added_by TEXT NOT NULL,
    added_at BIGINT NOT NULL,
    mac      TEXT NOT NULL DEFAULT ''
);

-- id is the SHA-256 of the credential's id, and credential its attested credential data in base64url.
CREATE TABLE passkeys (
    id         TEXT PRIMARY KEY,
    address    TEXT NOT NULL,
    name       TEXT NOT NULL,
    credential TEXT NOT NULL,
    counter    BIGINT NOT NULL,
    added_at   BIGINT NOT NULL,
    used_at    BIGINT NOT NULL,
    mac        TEXT NOT NULL DEFAULT ''
);

-- Sessions, one-time links, and the challenges of sign-ins that have begun.
CREATE TABLE console_tokens (
    secret_hash TEXT PRIMARY KEY,
    kind        TEXT NOT NULL,
    address     TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    data        TEXT NOT NULL,
    mac         TEXT NOT NULL DEFAULT ''
);
CREATE INDEX console_tokens_by_expiry ON console_tokens (expires_at);

-- For the console's filters of the audit log.
CREATE INDEX audit_by_address ON audit (address, number);
CREATE INDEX audit_by_actor ON audit (actor, number);
CREATE INDEX audit_by_action ON audit (action, number);
CREATE INDEX audit_by_time ON audit (time, number);

-- Indexes for the console's lists.

-- Each list's entries in their order, as the class Listing writes them. They are bytes, so that no
-- locale sorts them. They only point to rows, so they have no mac and are in no backup.
CREATE TABLE listings (
    entry BYTEA PRIMARY KEY
);

-- When an administrator last invited someone who had a device. Their devices are told.
CREATE TABLE reinvitations (
    address TEXT PRIMARY KEY REFERENCES addresses (address),
    made_at BIGINT NOT NULL,
    mac     TEXT NOT NULL DEFAULT ''
);

-- Sign-on.
-- Which account at the provider an address is bound to. subject is the hash of the issuer and its
-- id for the account, or while state is OPEN, the address that the next account must have.
CREATE TABLE sign_on_bindings (
    address TEXT PRIMARY KEY REFERENCES addresses (address),
    subject TEXT NOT NULL,
    state   TEXT NOT NULL,
    since   BIGINT NOT NULL,
    mac     TEXT NOT NULL DEFAULT ''
);
CREATE INDEX sign_on_bindings_by_subject ON sign_on_bindings (subject);
CREATE INDEX sign_on_bindings_by_state ON sign_on_bindings (state);

-- Recovery, and outsiders.

-- A request for a leaver's keys. Without a successor it is for a key file. successor_since is the
-- first period of the successor's address, so that its next holder inherits nothing.
CREATE TABLE recoveries (
    id              TEXT PRIMARY KEY,
    address         TEXT NOT NULL,
    first_period    BIGINT NOT NULL,
    last_period     BIGINT NOT NULL,
    successor       TEXT NOT NULL,
    successor_since BIGINT NOT NULL,
    at_once         BIGINT NOT NULL,
    reason          TEXT NOT NULL,
    requester       TEXT NOT NULL,
    requested_at    BIGINT NOT NULL,
    approvers       TEXT NOT NULL,
    state           TEXT NOT NULL,
    expires_at      BIGINT NOT NULL,
    mac             TEXT NOT NULL DEFAULT ''
);
CREATE INDEX recoveries_by_successor ON recoveries (successor);
CREATE INDEX recoveries_by_state ON recoveries (state);

-- The partners whom members have added. first_period is that of the address at the time.
CREATE TABLE outsiders (
    address      TEXT PRIMARY KEY,
    first_period BIGINT NOT NULL,
    added_by     TEXT NOT NULL,
    added_at     BIGINT NOT NULL,
    mac          TEXT NOT NULL DEFAULT ''
);
CREATE INDEX outsiders_by_member ON outsiders (added_by);

-- An index of the emails in scim_users, in lower case. It grants nothing, and is made again for
-- any user who has no row here.
CREATE TABLE scim_emails (
    user_id TEXT NOT NULL,
    email   TEXT NOT NULL,
    PRIMARY KEY (user_id, email)
);
CREATE INDEX scim_emails_by_email ON scim_emails (email);

-- Other organisations.
