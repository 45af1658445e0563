package org.pairmail.benchmarks;

import java.io.OutputStream;

/** One way to encrypt a message for some recipients, whose keys have been made and parsed already. */
interface Contender {
    int BUFFER_BYTES = 64 << 10;

    void seal(byte[] text, OutputStream out) throws Exception;

    /** As the middle recipient, for those formats that try their slots in turn. */
    void open(byte[] sealed, OutputStream out) throws Exception;

    default boolean opensItsOwn() {
        return true;
    }

    static Contender named(String tool, int recipients) throws Exception {
        return switch (tool) {
            case "pairmail" -> new PairmailContender(recipients);
            case "jagged" -> new JaggedContender(recipients);
            case "openpgp" -> new OpenPgpContender(recipients, false);
            case "openpgp-gcm" -> new OpenPgpContender(recipients, true);
            case "bare" -> new BareLoop();
            default -> throw new IllegalArgumentException("no tool is called " + tool);
        };
    }
}
