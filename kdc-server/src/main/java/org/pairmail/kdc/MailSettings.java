package org.pairmail.kdc;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * How the key server sends mail. The settings are sealed, so that the database shows no password and cannot send the
 * mail elsewhere. While self-service is on, all mail goes the way of its codes.
 */
public final class MailSettings {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Kdc kdc;
    private final Actor actor;

    MailSettings(Kdc kdc, Actor actor) {
        this.kdc = kdc;
        this.actor = actor;
    }

    /** It tries them first. Self-service stays on or off. */
    public void set(ServerSecrets secrets, CodeMailer mailer) throws IOException {
        mailer.check();
        String stored = seal(secrets, mailer);
        kdc.database.change(transaction -> {
            transaction.settings.set(Settings.Name.MAILER, stored);
            if (SelfService.isOn(transaction)) {
                transaction.settings.set(Settings.Name.SELF_SERVICE, stored);
            }
            transaction.audit.add(actor, "configure", "", "mailer through " + mailer.server());
        });
    }

    public void remove() throws IOException {
        kdc.database.change(transaction -> {
            if (SelfService.isOn(transaction)) {
                throw new Failure(ErrorCode.BAD_SETTING, "self-service mails its codes this way; turn that off first");
            }
            transaction.settings.set(Settings.Name.MAILER, "");
            transaction.audit.add(actor, "configure", "", "mailer off");
        });
    }

    public static boolean isSetUp(Transaction transaction) {
        return storedIn(transaction).isPresent();
    }

    /** What {@link #open} takes, which need not hold up a transaction. */
    static Optional<String> storedIn(Transaction transaction) {
        return transaction
                .settings
                .get(SelfService.isOn(transaction) ? Settings.Name.SELF_SERVICE : Settings.Name.MAILER)
                .filter(text -> !text.isEmpty());
    }

    /** Empty while mail is not set up. */
    public static Optional<CodeMailer> of(Kdc kdc, ServerSecrets secrets) throws IOException {
        Optional<String> stored = kdc.database.read(MailSettings::storedIn);
        return stored.isPresent() ? Optional.of(open(secrets, stored.get())) : Optional.empty();
    }

    static String seal(ServerSecrets secrets, CodeMailer mailer) throws IOException {
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        secrets.seal(new ByteArrayInputStream(JSON.writeValueAsBytes(mailer)), envelope);
        return Base64.getEncoder().encodeToString(envelope.toByteArray());
    }

    static CodeMailer open(ServerSecrets secrets, String stored) throws IOException {
        ByteArrayOutputStream settings = new ByteArrayOutputStream();
        secrets.open(new ByteArrayInputStream(Base64.getDecoder().decode(stored)), settings);
        try {
            return JSON.readValue(settings.toByteArray(), CodeMailer.class);
        } catch (JacksonException mightQuoteThePassword) {
            throw new Failure(
                    ErrorCode.DAMAGED,
                    "the key server's mail settings cannot be read; set them again",
                    mightQuoteThePassword);
        }
    }
}
