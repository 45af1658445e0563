package org.pairmail.kdc.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.pairmail.core.io.MalformedFileException;
import org.pairmail.protocol.Organisations;

/** What all servers of a realm have in common. */
public final class Settings {
    public enum Name {
        REALM_ID,
        TLS_PIN,
        /**
         * And after spaces the last period, if any, and a word once {@link #ORGANISATIONS} has been set. In rows of their own,
         * those could be deleted unseen.
         */
        FIRST_PERIOD,
        /** The URL that the administrator gave, if any. */
        PUBLIC_URL,
        /** Where a server listened last. */
        LISTENING_URL,
        /** The sealed mail settings, while self-service is on. */
        SELF_SERVICE,
        /** The sealed mail settings with which the console mails invitations, or empty. */
        MAILER,
        /** When self-service ends by itself, in Unix seconds. */
        SELF_SERVICE_UNTIL,
        /** Empty, or a {@link RestoreState}. */
        RESTORATION,
        /** The host names that devices may have enrolled with, parted by spaces. */
        HOSTS,
        /** Up to this period, keys may be out that a restored database does not know of. */
        UNKNOWN_UP_TO,
        /** Those of the last backup, which may be newer than those in the shares. */
        BACKED_UP_DOMAINS,
        SOURCE_LIMIT,
        STRANGER_LIMIT,
        ADDRESS_LIMIT,
        CODE_LIMIT,
        GOOGLE_CLIENT,
        MICROSOFT_CLIENT,
        /** Where members have their mail, or empty. */
        MAIL_SERVERS,
        /** The gateway's link, while keyword search is offered. */
        GATEWAY,
        /** "off" once the administrator has turned the directory off. */
        DIRECTORY,
        /** The id of the realm that takes over, and " due" once people should move; or empty. */
        SUCCESSOR,
        /** While members may add outsiders, how many each may add in 30 days. */
        OUTSIDERS,
        /** Where first-time readers get the app. */
        APP_URL,
        /** The settings of single sign-on in JSON, or empty. */
        SIGN_ON,
        /** Where browsers reach the console, or empty while it is off. */
        CONSOLE_URL,
        /** When the audit log last verified, in Unix seconds, and after a space its head at that time. */
        AUDIT_CHECKED,
        /** The realms of other organisations, as {@link Organisations} writes them. */
        ORGANISATIONS,
        /** The hash of the SCIM token, or empty. */
        SCIM_TOKEN,
        /** "on" if those who join a group by SCIM get its old mail. */
        SCIM_OLD_MAIL,
        /** At a holder, the hash of all lists of withdrawals. It is always there. */
        WITHDRAWALS
    }

    /** How long self-service stays on, unless the administrator says otherwise. */
    public static final int SELF_SERVICE_DAYS = 30;

    /** Their absence would give access, so they are always there. */
    static final List<Name> REQUIRED =
            List.of(Name.REALM_ID, Name.TLS_PIN, Name.FIRST_PERIOD, Name.UNKNOWN_UP_TO, Name.RESTORATION);

    private static final String HAS_ORGANISATIONS = "organisations";

    private final AuthenticatedRows rows;

    Settings(AuthenticatedRows rows) {
        this.rows = rows;
    }

    public Optional<String> get(Name name) {
        return rows.find(Table.SETTINGS, "name", name.name()).map(row -> row.text("value"));
    }

    public String require(Name name) {
        return rows.require(Table.SETTINGS, name.name()).text("value");
    }

    /** Gives a new database, or one of an earlier release, the settings that it lacks. */
    void addDefaults(Instant now) {
        setIfAbsent(Name.UNKNOWN_UP_TO, AddressRow.NO_PERIOD);
        setIfAbsent(Name.RESTORATION, "");
        if (get(Name.SELF_SERVICE).isPresent()) {
            setIfAbsent(
                    Name.SELF_SERVICE_UNTIL,
                    now.plus(Duration.ofDays(SELF_SERVICE_DAYS)).getEpochSecond());
        }
    }

    private void setIfAbsent(Name name, Object value) {
        if (get(name).isEmpty()) {
            set(name, value);
        }
    }

    /** Empty for a database that was not restored. */
    public Optional<RestoreState> restoration() {
        return Optional.of(require(Name.RESTORATION))
                .filter(text -> !text.isEmpty())
                .map(RestoreState::parse);
    }

    public void setRestoration(RestoreState restoration) {
        set(Name.RESTORATION, restoration.toText());
    }

    public boolean offersDirectory() {
        return !get(Name.DIRECTORY).equals(Optional.of("off"));
    }

    public boolean isBehind() {
        return restoration().filter(RestoreState::behind).isPresent();
    }

    /** By mail provider, the organisation's OAuth2 registration there. */
    public Map<String, String> oauthClients() {
        Map<String, String> clients = new TreeMap<>();
        get(Name.GOOGLE_CLIENT).ifPresent(client -> clients.put("google", client));
        get(Name.MICROSOFT_CLIENT).ifPresent(client -> clients.put("microsoft", client));
        clients.values().removeIf(String::isEmpty);
        return clients;
    }

    public long firstPeriod() {
        return Long.parseLong(require(Name.FIRST_PERIOD).split(" ", -1)[0]);
    }

    /** The last for which keys are given, once the realm's people are moving. */
    public OptionalLong lastPeriod() {
        return Stream.of(require(Name.FIRST_PERIOD).split(" ", -1))
                .skip(1)
                .filter(word -> !word.equals(HAS_ORGANISATIONS))
                .mapToLong(Long::parseLong)
                .findFirst();
    }

    public void setLastPeriod(OptionalLong period) {
        set(
                Name.FIRST_PERIOD,
                firstPeriod()
                        + (period.isPresent() ? " " + period.getAsLong() : "")
                        + (hasOrganisations() ? " " + HAS_ORGANISATIONS : ""));
    }

    private boolean hasOrganisations() {
        return require(Name.FIRST_PERIOD).endsWith(HAS_ORGANISATIONS);
    }

    /** It fails if their row is gone, since devices would then take those domains for outsiders. */
    public Organisations organisations() {
        try {
            return hasOrganisations() ? Organisations.parse(require(Name.ORGANISATIONS)) : Organisations.NONE;
        } catch (MalformedFileException e) {
            throw new IllegalStateException("an authentic row is malformed", e);
        }
    }

    public void setOrganisations(Organisations organisations) {
        set(Name.ORGANISATIONS, organisations.toText());
        if (!hasOrganisations()) {
            set(Name.FIRST_PERIOD, require(Name.FIRST_PERIOD) + " " + HAS_ORGANISATIONS);
        }
    }

    public long unknownUpTo() {
        return Long.parseLong(require(Name.UNKNOWN_UP_TO));
    }

    public List<String> hosts() {
        return get(Name.HOSTS).map(names -> List.of(names.split(" ", -1))).orElse(List.of());
    }

    public void addHost(String host) {
        if (!hosts().contains(host)) {
            set(Name.HOSTS, (String.join(" ", hosts()) + " " + host).strip());
        }
    }

    public void set(Name name, Object value) {
        rows.put(RowValues.of(Table.SETTINGS, name.name(), value.toString()));
    }

    public void remove(Name name) {
        rows.delete(Table.SETTINGS, "name = ?", name.name());
    }
}
