package org.pairmail.mailclient.service;

/** A mail on the server. UIDs mean something only while the folder's UIDVALIDITY stays the same. */
public record MailId(Box box, long uidValidity, long uid) {}
