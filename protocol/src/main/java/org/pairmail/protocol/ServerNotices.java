package org.pairmail.protocol;

import java.util.Optional;
import java.util.Set;
import org.pairmail.core.io.FieldFile;
import org.pairmail.core.io.MalformedFileException;

/**
 * What a key server says of itself and of its realm's future. It is one server's word. The names are part of the vault's
 * format.
 *
 * @param epoch of a holder's roster, or 0 at a single key server
 * @param admittedBy how a holder came to serve this device: admin, mail, device or vouchers. Empty at a single key server
 * @param selfService whether a holder admits first devices by a mailed code
 * @param successor the id of the realm that takes over, or empty
 * @param moveDue whether people should move to the successor now
 * @param lastPeriod the last for which the server gives keys, or {@link #NO_LAST_PERIOD}
 * @param invitedAt when an administrator last invited a device for this address, or one that had signed on left unnoticed,
 *     in Unix seconds, or 0
 */
public record ServerNotices(
        long epoch,
        String admittedBy,
        boolean selfService,
        String successor,
        boolean moveDue,
        long lastPeriod,
        long invitedAt) {
    public static final long NO_LAST_PERIOD = -1;
    public static final ServerNotices NONE = new ServerNotices(0, "", false, "", false, NO_LAST_PERIOD);

    private static final long MAX_U32 = 0xffffffffL;

    /** With no invitation to tell of. */
    public ServerNotices(
            long epoch, String admittedBy, boolean selfService, String successor, boolean moveDue, long lastPeriod) {
        this(epoch, admittedBy, selfService, successor, moveDue, lastPeriod, 0);
    }

    String toText() {
        return (epoch == 0 ? "" : "roster-epoch " + epoch + "\n")
                + (admittedBy.isEmpty() ? "" : "admitted-by " + admittedBy + "\n")
                + (selfService ? "self-service on\n" : "")
                + (successor.isEmpty() ? "" : "successor " + successor + "\n")
                + (moveDue ? "move due\n" : "")
                + (lastPeriod == NO_LAST_PERIOD ? "" : "last-period " + lastPeriod + "\n")
                + (invitedAt == 0 ? "" : "invited-at " + invitedAt + "\n");
    }

    static ServerNotices parse(String text) throws MalformedFileException {
        FieldFile fields = new FieldFile(
                text,
                Set.of(
                        "roster-epoch",
                        "admitted-by",
                        "self-service",
                        "successor",
                        "move",
                        "last-period",
                        "invited-at"));
        String successor = word(fields, "successor");
        if (!successor.matches("([0-9a-f]{64})?")) {
            throw fields.one("successor").error("it is not a realm's id");
        }
        return new ServerNotices(
                number(fields, "roster-epoch", 0),
                word(fields, "admitted-by"),
                word(fields, "self-service").equals("on"),
                successor,
                word(fields, "move").equals("due"),
                number(fields, "last-period", NO_LAST_PERIOD),
                number(fields, "invited-at", 0));
    }

    private static String word(FieldFile fields, String name) throws MalformedFileException {
        return fields.atMostOne(name).map(line -> line.firstWord().text()).orElse("");
    }

    private static long number(FieldFile fields, String name, long otherwise) throws MalformedFileException {
        Optional<FieldFile.Entry> line = fields.atMostOne(name);
        return line.isPresent() ? line.get().decimalUpTo(MAX_U32) : otherwise;
    }
}
