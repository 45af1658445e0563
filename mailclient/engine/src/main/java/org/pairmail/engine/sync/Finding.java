package org.pairmail.engine.sync;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.outbox.MailTraces;
import org.pairmail.engine.store.Contacts;
import org.pairmail.engine.store.EventVersions;
import org.pairmail.engine.store.ListHeaders;
import org.pairmail.engine.store.MailFolder;
import org.pairmail.engine.store.MailRow;
import org.pairmail.engine.store.MailRows;
import org.pairmail.engine.store.Premises;
import org.pairmail.engine.store.ThreadIds;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What examining one mail has found, besides its words. */
record Finding(
        MailRows.Description description,
        Premises.Premise premise,
        Optional<EventVersions.Version> event,
        List<Contacts.Sighting> contacts,
        List<String> traces) {
    /** The obstacle that the key server may know of an alias or a partner, and has not been asked since. */
    static final String NEWS_UNHEARD = "news unheard";

    /** No mail can cause these, and each other mail would meet them too. They end the work, and mark nothing. */
    private static final Set<ErrorCode> OF_THIS_MACHINE = Set.of(
            ErrorCode.BAD_SETTING,
            ErrorCode.LOCKED,
            ErrorCode.DISK_FULL,
            ErrorCode.CANCELLED,
            ErrorCode.MISSING_ENGINE,
            ErrorCode.WEAK_CURVE);

    /** These follow from the mail, the keys and the size limit alone. */
    private static final Set<ErrorCode> OF_THE_KEYS = Set.of(
            ErrorCode.OTHER_REALM,
            ErrorCode.NOT_A_RECIPIENT,
            ErrorCode.MISSING_PERIOD_KEY,
            ErrorCode.UNSUPPORTED_VERSION,
            ErrorCode.TOO_LARGE);

    static Finding of(EventVersions events, MailFolder folder, boolean sent, MailRow row, ShownMail mail)
            throws IOException {
        MailRow.Stage stage = stageOf(mail);
        boolean needsOtherKeys = stage != MailRow.Stage.INDEXED
                && mail.failure()
                        .map(failure -> OF_THE_KEYS.contains(failure.code()))
                        .orElse(true);
        return new Finding(
                new MailRows.Description(row, ListHeaders.of(mail), ThreadIds.of(mail), stage),
                new Premises.Premise(row.contentId(), needsOtherKeys, obstacleTo(mail), mail.proofRealm()),
                events.versionIn(mail),
                ContactSightings.in(mail, sent, row.arrival()),
                MailTraces.of(mail, row, folder, sent));
    }

    /** For a missing key, it names that key and what the key server has said. */
    static Optional<String> obstacleTo(ShownMail mail) {
        Optional<ErrorCode> code = mail.failure().map(Failure::code);
        if (hasAnUnknownSender(mail) || code.equals(Optional.of(ErrorCode.NOT_A_RECIPIENT))) {
            return Optional.of(NEWS_UNHEARD);
        }
        return mail.failure()
                .filter(failure -> failure.code() == ErrorCode.MISSING_PERIOD_KEY)
                .map(Failure::getMessage);
    }

    /** It may be a partner of whom the key server could not be asked just now. */
    private static boolean hasAnUnknownSender(ShownMail mail) {
        return mail.opened()
                .map(OpenedMail::receipt)
                .filter(receipt -> receipt.sender()
                        .filter(sender -> !receipt.realm().speaksFor(sender))
                        .isPresent())
                .isPresent();
    }

    /** Only a verdict on the mail itself lasts. */
    private static MailRow.Stage stageOf(ShownMail mail) throws Failure {
        if (mail.failure().isEmpty()) {
            return hasAnUnknownSender(mail) ? MailRow.Stage.UNOPENED : MailRow.Stage.INDEXED;
        }
        Failure failure = mail.failure().get();
        if (OF_THIS_MACHINE.contains(failure.code())) {
            throw failure;
        }
        return switch (failure.code()) {
            case DAMAGED -> MailRow.Stage.INDEXED;
            case MISSING_PERIOD_KEY, NO_SUCH_MAIL, IO_ERROR, FILE_ERROR, IMAP_REFUSED, MAIL_SERVER_BUSY ->
                MailRow.Stage.DELAYED;
            default -> MailRow.Stage.UNOPENED;
        };
    }
}
