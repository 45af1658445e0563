-- The console's administrators, and their sessions.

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

-- Recovery, and outsiders.

-- Other organisations.
