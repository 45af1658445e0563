package org.pairmail.benchmarks.processes;

/** One piece of work by one program, on one account. */
public record Trial(Work work, Program program, Account account) {
    public enum Program {
        PAIRMAIL,
        /** A command of Pairmail's, while the bridge runs. */
        HANDED_OVER,
        MBSYNC,
        THUNDERBIRD
    }

    public enum Content {
        /** All mail is in the inbox. */
        INBOX,
        /** The mail is spread over 101 folders, beside the server's five. */
        FOLDERS,
        /** All is sealed, and in the inbox. */
        READABLE,
        /** The same, but sealed for someone else. */
        UNREADABLE
    }

    /** The round trip is in milliseconds. */
    public record Account(Content content, int mails, int roundTrip) {}
}
