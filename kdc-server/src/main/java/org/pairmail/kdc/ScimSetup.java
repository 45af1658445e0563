package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.ScimLinks;
import org.pairmail.kdc.store.ScimResources;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** An administrator's acts on SCIM itself: its token, and how far that reaches. */
public final class ScimSetup {
    static final String ACTOR_PREFIX = "scim:";

    private static final int TOKEN_BYTES = 32;
    private static final int ID_LENGTH = 12;

    private final Kdc kdc;
    private final Actor actor;

    /**
     * How SCIM stands.
     *
     * @param token its id, as in the audit log; empty while SCIM is off
     * @param withoutAddress the names of the users that no address follows
     * @param deleted the addresses whose users were deleted, and that are not yet retired or resumed
     * @param formerlyUsed the addresses that may have had a key and have no device, which are not taken for joiners
     */
    public record State(
            Optional<String> token,
            boolean oldMail,
            int users,
            int groups,
            List<String> withoutAddress,
            List<String> deleted,
            List<String> formerlyUsed) {}

    ScimSetup(Kdc kdc, Actor actor) {
        this.kdc = kdc;
        this.actor = actor;
    }

    /** It takes the place of any earlier one. Only its hash is kept. */
    public String newToken() throws IOException {
        String token = Tokens.random(TOKEN_BYTES);
        String hash = Tokens.hash(token);
        configure(Settings.Name.SCIM_TOKEN, hash, idOf(hash));
        return token;
    }

    public void revokeToken() throws IOException {
        configure(Settings.Name.SCIM_TOKEN, "", "revoked");
    }

    /** For those who join a group from now on. */
    public void setOldMail(boolean given) throws IOException {
        configure(Settings.Name.SCIM_OLD_MAIL, given ? "on" : "", given ? "on" : "off");
    }

    private void configure(Settings.Name name, String value, String words) throws IOException {
        kdc.database.change(transaction -> {
            transaction.settings.set(name, value);
            transaction.audit.add(actor, "configure", "", name.name().toLowerCase(Locale.ROOT) + " " + words);
        });
    }

    /** Lets a group with this address take over a shared mailbox. */
    public void handOver(Address mailbox) throws IOException {
        String address = mailbox.toString();
        kdc.database.change(transaction -> {
            if (transaction
                    .addresses
                    .find(address)
                    .filter(row -> row.kind() == AddressRow.Kind.SHARED)
                    .isEmpty()) {
                throw new Failure(
                        ErrorCode.UNKNOWN_ADDRESS, address + " is not a shared mailbox; see: pairmail kdc people");
            }
            if (transaction
                    .scimLinks
                    .find(address)
                    .filter(link -> !link.resourceId().isEmpty())
                    .isPresent()) {
                throw new Failure(ErrorCode.ADDRESS_TAKEN, address + " follows a group already");
            }
            transaction.scimLinks.put(address, "", ScimLinks.State.OFFERED);
            transaction.audit.add(actor, "scim", address, "handed over");
        });
    }

    public State state() throws IOException {
        return stateOf(kdc);
    }

    /** Any administrator may see it. It reads every user. */
    public static State stateOf(Kdc kdc) throws IOException {
        return kdc.database.read(transaction -> {
            List<ScimLinks.Link> links = transaction.scimLinks.all();
            Set<String> linked = links.stream().map(ScimLinks.Link::resourceId).collect(Collectors.toSet());
            List<ScimResources.Row> users = transaction.scimUsers.all();
            return new State(
                    tokenId(transaction),
                    givesOldMail(transaction),
                    users.size(),
                    transaction.scimGroups.count(),
                    users.stream()
                            .filter(user -> !linked.contains(user.id()))
                            .map(ScimResources.Row::name)
                            .toList(),
                    links.stream()
                            .filter(link -> link.state() == ScimLinks.State.DELETED)
                            .map(ScimLinks.Link::address)
                            .toList(),
                    peopleIn(transaction).stream()
                            .filter(row -> row.lastPeriod() != AddressRow.NO_PERIOD)
                            .map(AddressRow::address)
                            .filter(address ->
                                    transaction.devices.activeOf(address).isEmpty())
                            .toList());
        });
    }

    /** Not those whose address has had a key: the user may be a newcomer, who would get the earlier holder's mail. */
    public List<AccessGrants.Invitee> people() throws IOException {
        return kdc.database.read(transaction -> {
            List<AccessGrants.Invitee> people = new ArrayList<>();
            for (AddressRow row : peopleIn(transaction)) {
                if (row.lastPeriod() == AddressRow.NO_PERIOD) {
                    people.add(new AccessGrants.Invitee(
                            Address.parse(row.address()),
                            "",
                            transaction.directory.of(row.address()).name()));
                }
            }
            return people;
        });
    }

    /** Everyone who follows a SCIM user, and is not suspended. */
    private static List<AddressRow> peopleIn(Transaction transaction) {
        return transaction.scimLinks.all().stream()
                .filter(link -> link.state() == ScimLinks.State.LINKED)
                .flatMap(link -> transaction.addresses.find(link.address()).stream())
                .filter(row -> row.isPerson() && !row.suspended())
                .toList();
    }

    /** Who a request with this token is from. A wrong token and SCIM being off get the same refusal. */
    public static Actor authenticate(Transaction transaction, String token, String source) throws Refusal {
        if (transaction.settings.isBehind()) {
            throw Refusal.notCaughtUp();
        }
        byte[] given = Tokens.hash(token).getBytes(UTF_8);
        return tokenHash(transaction)
                .filter(hash -> MessageDigest.isEqual(hash.getBytes(UTF_8), given))
                .map(hash -> new Actor(ACTOR_PREFIX + idOf(hash), source))
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.REFUSED,
                        "the bearer token is missing, wrong or revoked",
                        "",
                        "unknown SCIM token"));
    }

    /** As in the audit log. Empty while SCIM is off. */
    public static Optional<String> tokenId(Transaction transaction) {
        return tokenHash(transaction).map(ScimSetup::idOf);
    }

    public static boolean givesOldMail(Transaction transaction) {
        return transaction.settings.get(Settings.Name.SCIM_OLD_MAIL).equals(Optional.of("on"));
    }

    private static Optional<String> tokenHash(Transaction transaction) {
        return transaction.settings.get(Settings.Name.SCIM_TOKEN).filter(hash -> !hash.isEmpty());
    }

    private static String idOf(String hash) {
        return hash.substring(0, ID_LENGTH);
    }
}
