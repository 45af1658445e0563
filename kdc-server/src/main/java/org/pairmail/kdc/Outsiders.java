package org.pairmail.kdc;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.OutsiderRows;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.Organisations;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The owner's settings for outsiders whom members make partners, and for the page that first-time readers see. */
public final class Outsiders {
    /** Every sealed mail that has gone out links to it. */
    public static final String START_PAGE = "/start";

    public static final int USUAL_LIMIT = 10;
    public static final int MAX_LIMIT = 1000;
    /** In which a member may add as many as the limit. */
    public static final Duration WINDOW = Duration.ofDays(30);

    public static final String WARNING = "Whoever can read an outsider's mail can enrol as that outsider, until their"
            + " first device is enrolled, and then read what was sent to them. That includes their mail provider.";
    private static final int MAX_URL_LENGTH = 500;

    private final Administration administration;
    private final Kdc kdc;

    /**
     * The settings.
     *
     * @param limit for each member within the {@link #WINDOW}; empty while members may add nobody
     */
    public record State(Optional<Integer> limit, boolean mailIsSetUp, Optional<URI> appUrl) {}

    /** How far an outsider has come. */
    public enum Progress {
        WAITING,
        ENROLLED,
        /** Not enrolled, and a code would not let them in. */
        CLOSED,
        SUSPENDED,
        RETIRED
    }

    /** An outsider whom a member has added. */
    public record Entry(String address, String addedBy, Instant added, Progress progress) {}

    public Outsiders(Administration administration) {
        this.administration = administration;
        kdc = administration.kdc;
    }

    public static State stateIn(Transaction transaction) {
        return new State(
                setting(transaction, Settings.Name.OUTSIDERS).map(Integer::parseInt),
                MailSettings.isSetUp(transaction),
                setting(transaction, Settings.Name.APP_URL).map(URI::create));
    }

    private static Optional<String> setting(Transaction transaction, Settings.Name name) {
        return transaction.settings.get(name).filter(value -> !value.isEmpty());
    }

    /** Without a way to mail codes, nobody could read what members would write. */
    public static boolean isOn(Transaction transaction) {
        return setting(transaction, Settings.Name.OUTSIDERS).isPresent() && MailSettings.isSetUp(transaction);
    }

    /** A subdomain's mail often goes to the same people as its domain's, who have their keys elsewhere. */
    static boolean isOutside(Kdc kdc, Transaction transaction, Address address) {
        Organisations organisations = transaction.settings.organisations();
        return Stream.iterate(
                        address.domain(), domain -> !domain.isEmpty(), domain -> domain.replaceFirst("^[^.]*\\.?", ""))
                .noneMatch(domain -> kdc.realm.domains().contains(domain) || organisations.isKnown(domain));
    }

    /** Whether a member has added the address's present holder, who may therefore prove it by a code. */
    static boolean awaits(Kdc kdc, Transaction transaction, Address address) {
        return isOn(transaction)
                && isOutside(kdc, transaction, address)
                && transaction
                        .outsiders
                        .find(address.toString())
                        .flatMap(added -> partnerOf(transaction, added))
                        .isPresent();
    }

    private static Optional<AddressRow> partnerOf(Transaction transaction, OutsiderRows.Row added) {
        return transaction
                .addresses
                .find(added.address())
                .filter(row -> row.kind() == AddressRow.Kind.PARTNER && row.firstPeriod() == added.firstPeriod());
    }

    public State state() throws IOException {
        return kdc.database.read(Outsiders::stateIn);
    }

    /** The newest first. */
    public List<Entry> added(int skipped, int limit) throws IOException {
        return kdc.database.read(transaction -> {
            List<Entry> entries = new ArrayList<>();
            for (OutsiderRows.Row row : transaction.outsiders.all().stream()
                    .skip(skipped)
                    .limit(limit)
                    .toList()) {
                entries.add(new Entry(row.address(), row.addedBy(), row.added(), progressOf(transaction, row)));
            }
            return entries;
        });
    }

    private Progress progressOf(Transaction transaction, OutsiderRows.Row added) throws IOException {
        Optional<AddressRow> row = partnerOf(transaction, added);
        if (row.isEmpty()) {
            return Progress.RETIRED;
        }
        if (row.get().suspended()) {
            return Progress.SUSPENDED;
        }
        if (!transaction.devices.activeOf(added.address()).isEmpty()) {
            return Progress.ENROLLED;
        }
        return SelfService.isOpenTo(kdc, transaction, Address.parse(added.address()))
                ? Progress.WAITING
                : Progress.CLOSED;
    }

    public void allow(int limit) throws IOException {
        Rights.requireOwner(administration.role, "change settings");
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new Failure(ErrorCode.BAD_SETTING, "the limit must be a number from 1 to " + MAX_LIMIT);
        }
        kdc.database.change(transaction -> {
            if (!MailSettings.isSetUp(transaction)) {
                throw new Failure(
                        ErrorCode.BAD_SETTING,
                        "outsiders get their codes by mail, so first set up how the key server sends mail; see: pairmail kdc mail");
            }
            transaction.settings.set(Settings.Name.OUTSIDERS, limit);
            transaction.audit.add(administration.actor, "configure", "", "outsiders " + limit);
        });
    }

    /** Those who have enrolled stay partners. The others get no code. */
    public void forbid() throws IOException {
        Rights.requireOwner(administration.role, "change settings");
        kdc.database.change(transaction -> {
            transaction.settings.remove(Settings.Name.OUTSIDERS);
            transaction.audit.add(administration.actor, "configure", "", "outsiders off");
        });
    }

    /** Empty text removes it. */
    public void setAppUrl(String typed) throws IOException {
        Rights.requireOwner(administration.role, "change settings");
        String url = typed.isBlank() ? "" : checkedUrl(typed.strip());
        kdc.database.change(transaction -> {
            transaction.settings.set(Settings.Name.APP_URL, url);
            transaction.audit.add(administration.actor, "configure", "", "app_url " + url);
        });
    }

    private static String checkedUrl(String typed) throws Failure {
        Failure refusal = new Failure(
                ErrorCode.BAD_URL,
                "the link to the app must begin with https://, and have no login and at most " + MAX_URL_LENGTH
                        + " characters");
        try {
            URI url = new URI(typed);
            if (!"https".equalsIgnoreCase(url.getScheme())
                    || url.getHost() == null
                    || url.getRawUserInfo() != null
                    || typed.length() > MAX_URL_LENGTH) {
                throw refusal;
            }
            return url.toASCIIString();
        } catch (URISyntaxException e) {
            throw refusal;
        }
    }
}
