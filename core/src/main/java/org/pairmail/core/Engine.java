package org.pairmail.core;

/** What does the arithmetic. Both give the same bytes. */
public enum Engine {
    /** Pairmail's own, in pure Java. */
    BUILTIN,
    /**
     * JPBC 2.0.0, whose {@code jpbc-api} and {@code jpbc-plaf} jars must be on the class path or in the folder that the
     * environment variable {@code JPBC_JARS} names. It is slow, and its timing depends on secrets.
     */
    JPBC
}
