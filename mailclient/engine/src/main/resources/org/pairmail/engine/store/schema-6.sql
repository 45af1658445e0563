-- From version 5 to 6, in which a mail's head may also have the status VERIFIED_EXTERNAL.

-- How many of the folder's mails have a UID. Counting at each sync would take longer the more there are.
ALTER TABLE folders ADD COLUMN numbered INTEGER NOT NULL DEFAULT 0;
UPDATE folders SET numbered = (SELECT COUNT(uid) FROM mail WHERE home = folders.id);
CREATE TRIGGER count_mail_added AFTER INSERT ON mail WHEN new.uid IS NOT NULL BEGIN
    UPDATE folders SET numbered = numbered + 1 WHERE id = new.home;
END;
CREATE TRIGGER count_mail_changed AFTER UPDATE OF home, uid ON mail BEGIN
    UPDATE folders SET numbered = numbered - 1 WHERE id = old.home AND old.uid IS NOT NULL;
    UPDATE folders SET numbered = numbered + 1 WHERE id = new.home AND new.uid IS NOT NULL;
END;
CREATE TRIGGER count_mail_removed AFTER DELETE ON mail WHEN old.uid IS NOT NULL BEGIN
    UPDATE folders SET numbered = numbered - 1 WHERE id = old.home;
END;

-- What the verdict on a mail rests on besides the mail, so that it is examined again only when that changes.
-- content is a shared_id or else an id. The others are hashes: keys of the keys with which it did not open, obstacle of why
-- a further key was not to be had, realm of the realm that its sender's proof names, and pin of how that realm was pinned.
CREATE TABLE premises (
    content  INTEGER PRIMARY KEY,
    keys     INTEGER,
    obstacle INTEGER,
    realm    INTEGER,
    pin      INTEGER
);
CREATE TRIGGER premises_forgotten AFTER INSERT ON forgotten BEGIN
    DELETE FROM premises WHERE content = new.id;
END;
