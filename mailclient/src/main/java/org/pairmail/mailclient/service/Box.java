package org.pairmail.mailclient.service;

/** The folders that the client shows. */
public enum Box {
    INBOX,
    SENT
}
