package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Limit;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.Failure;

/**
 * Enrolment of a first device by a mailed code. Whether an address may have one is decided after the reply, so that
 * neither the reply nor its timing tells.
 */
public final class SelfService implements AutoCloseable {
    public static final String WARNING =
            "With self-service on, whoever can read an address's mail can enrol as that address, until its"
                    + " first device is enrolled, and then read all its encrypted mail. That includes your mail provider.";

    private static final Duration VALIDITY = Duration.ofHours(1);
    private static final int MAX_WAITING = 500;

    private final Kdc kdc;
    private final ServerSecrets secrets;
    private final RequestGuard guard;
    private final Consumer<Failure> problems;
    private final ThreadPoolExecutor mailer =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_WAITING));

    public SelfService(Kdc kdc, ServerSecrets secrets, RequestGuard guard, Consumer<Failure> problems) {
        this.kdc = kdc;
        this.secrets = secrets;
        this.guard = guard;
        this.problems = problems;
    }

    static void turnOn(Kdc kdc, Actor actor, ServerSecrets secrets, CodeMailer settings, Duration lasting)
            throws IOException {
        settings.check();
        String stored = MailSettings.seal(secrets, settings);
        kdc.database.change(transaction -> {
            transaction.settings.set(Settings.Name.SELF_SERVICE, stored);
            transaction.settings.set(
                    Settings.Name.SELF_SERVICE_UNTIL,
                    transaction.now.plus(lasting).getEpochSecond());
            transaction.audit.add(actor, "self-service", "", "on, through " + settings.server());
        });
    }

    static void turnOff(Kdc kdc, Actor actor) throws IOException {
        kdc.database.change(transaction -> {
            transaction.settings.remove(Settings.Name.SELF_SERVICE);
            transaction.invitations.removeFrom(Invitations.BY_MAIL);
            transaction.audit.add(actor, "self-service", "", "off");
        });
    }

    public static boolean isOn(Transaction transaction) {
        return end(transaction).isPresent();
    }

    /** When it turns itself off. Empty while it is off. */
    public static Optional<Instant> end(Transaction transaction) {
        return transaction
                .settings
                .get(Settings.Name.SELF_SERVICE)
                .flatMap(unused -> transaction.settings.get(Settings.Name.SELF_SERVICE_UNTIL))
                .map(seconds -> Instant.ofEpochSecond(Long.parseLong(seconds)))
                .filter(transaction.now::isBefore);
    }

    /** Only an address that nobody has ever had a key for: one of the realm's own domains, or an added outsider's. */
    static boolean isOpenTo(Kdc kdc, Transaction transaction, Address address) {
        String text = address.toString();
        Optional<AddressRow> row = transaction.addresses.governing(text);
        boolean own = kdc.realm.speaksFor(address);
        boolean unclaimed = isProvableByMail(address)
                && !transaction.addresses.isClosedToSelfService(text)
                && row.map(known -> (known.kind() == AddressRow.Kind.MEMBER || !own)
                                && !known.suspended()
                                && known.lastPeriod() == AddressRow.NO_PERIOD)
                        .orElse(true);
        return (own ? isOn(transaction) : Outsiders.awaits(kdc, transaction, address))
                && unclaimed
                && transaction.devices.of(text).isEmpty()
                && new Blocks(kdc, transaction).leavesSelfServiceOpen(text)
                // Its holder would get what others have read and written there.
                && transaction.addresses.heldBy(text).stream()
                        .noneMatch(held ->
                                held.kind() == AddressRow.Kind.SHARED || held.lastPeriod() != AddressRow.NO_PERIOD);
    }

    /** Mail servers deliver a tag to the address that it is a tag of, and may route on % and !. */
    static boolean isProvableByMail(Address address) {
        return !address.toString().matches(".*[+%!].*");
    }

    public void requestCode(String source, Address address) throws IOException {
        guard.pass(source, requestContext -> {
            if (!isOn(requestContext.transaction)
                    && (kdc.realm.speaksFor(address) || !Outsiders.isOn(requestContext.transaction))) {
                throw new Refusal(Refusal.Kind.NO_SELF_SERVICE, "this key server enrols by invitation only");
            }
            requestContext.charge(Limit.STRANGER, source);
            requestContext.charge(Limit.CODE, address.toString());
            requestContext.log("ask-code", address.toString(), "");
            return address;
        });
        try {
            mailer.execute(() -> answer(Actor.stranger(source), address));
        } catch (RejectedExecutionException full) {
            throw Refusal.busy();
        }
    }

    private record CodeMail(String sealedSettings, Invitation invitation) {}

    private void answer(Actor asker, Address address) {
        try {
            Optional<CodeMail> codeMail = kdc.database.write(transaction -> {
                if (!isOpenTo(kdc, transaction, address)) {
                    transaction.audit.add(asker, "refuse", address.toString(), "not open to self-service");
                    return Optional.empty();
                }
                return Optional.of(new CodeMail(
                        MailSettings.storedIn(transaction).orElseThrow(),
                        kdc.newInvitation(
                                transaction,
                                asker,
                                new Invitations.Row(
                                        address.toString(), Invitations.BY_MAIL, transaction.now.plus(VALIDITY)))));
            });
            if (codeMail.isPresent()) {
                MailSettings.open(secrets, codeMail.get().sealedSettings).send(codeMail.get().invitation);
            }
        } catch (IOException | RuntimeException e) {
            problems.accept(Failure.of(e));
        }
    }

    @Override
    public void close() {
        mailer.shutdown();
        try {
            mailer.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        mailer.shutdownNow();
    }
}
