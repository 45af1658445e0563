package org.pairmail.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.core.io.FieldFile;
import org.pairmail.core.io.MalformedFileException;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * What a key server tells a device about its person. Times are Unix seconds. The names are part of the vault's format.
 *
 * @param time the key server's
 * @param device the id of the device that asked
 * @param holdings the person's own address first
 * @param oauthClients by mail provider, the organisation's client id there, and after a space any client secret
 * @param gateway the link of the realm's gateway, or empty
 * @param mailServers the organisation's, as {@link MailServers} writes them, or empty
 * @param organisations those that the administrator has pinned. A partner is told of none
 */
public record MemberStatus(
        long time,
        String device,
        List<String> domains,
        List<String> partners,
        List<Holding> holdings,
        List<Peer> devices,
        Map<String, String> oauthClients,
        String gateway,
        String mailServers,
        ServerNotices notices,
        MemberRights rights,
        Organisations organisations) {
    private static final long MAX_SECONDS = 1L << 40;

    public MemberStatus {
        // A vault of version 1 has none.
        gateway = Objects.requireNonNullElse(gateway, "");
        // Nor has one of version 2 these.
        mailServers = Objects.requireNonNullElse(mailServers, "");
        // Nor has one of version 3 these.
        notices = Objects.requireNonNullElse(notices, ServerNotices.NONE);
        // Nor has one of version 4 these.
        rights = Objects.requireNonNullElse(rights, MemberRights.NONE);
        organisations = Objects.requireNonNullElse(organisations, Organisations.NONE);
    }

    /** From a server with nothing to say of itself. */
    public MemberStatus(
            long time,
            String device,
            List<String> domains,
            List<String> partners,
            List<Holding> holdings,
            List<Peer> devices,
            Map<String, String> oauthClients,
            String gateway,
            String mailServers) {
        this(
                time,
                device,
                domains,
                partners,
                holdings,
                devices,
                oauthClients,
                gateway,
                mailServers,
                ServerNotices.NONE,
                MemberRights.NONE,
                Organisations.NONE);
    }

    /**
     * An address whose keys the person may have.
     *
     * @param kind member, partner, alias or shared
     */
    public record Holding(String address, String kind, long firstPeriod) {}

    public record Peer(String id, long enrolled, long seen, String name) {}

    public String toText() {
        StringBuilder text = new StringBuilder("time " + time + "\nthis-device " + device + "\n");
        domains.forEach(domain -> text.append("domain " + domain + "\n"));
        partners.forEach(partner -> text.append("partner " + partner + "\n"));
        holdings.forEach(
                held -> text.append("holds " + held.kind + " " + held.firstPeriod + " " + held.address + "\n"));
        devices.forEach(peer ->
                text.append("device " + peer.id + " " + peer.enrolled + " " + peer.seen + " " + peer.name + "\n"));
        oauthClients.forEach((provider, client) -> text.append("oauth-client " + provider + " " + client + "\n"));
        return text
                + (gateway.isEmpty() ? "" : "gateway " + gateway + "\n")
                + (mailServers.isEmpty() ? "" : "mail-servers " + mailServers + "\n")
                + notices.toText()
                + rights.toText()
                + organisations.toText();
    }

    public static MemberStatus parse(String text) throws Failure {
        FieldFile fields = new FieldFile(
                text,
                Set.of(
                        "time",
                        "this-device",
                        "domain",
                        "partner",
                        "holds",
                        "device",
                        "oauth-client",
                        "gateway",
                        "mail-servers"));
        try {
            List<Holding> holdings = new ArrayList<>();
            for (FieldFile.Entry line : fields.all("holds")) {
                FieldFile.Entry rest = line.afterFirstWord();
                holdings.add(new Holding(
                        rest.afterFirstWord().text(),
                        line.firstWord().text(),
                        rest.firstWord().decimalUpTo(MAX_SECONDS)));
            }
            List<Peer> devices = new ArrayList<>();
            for (FieldFile.Entry line : fields.all("device")) {
                FieldFile.Entry enrolled = line.afterFirstWord();
                FieldFile.Entry seen = enrolled.afterFirstWord();
                devices.add(new Peer(
                        line.firstWord().text(),
                        enrolled.firstWord().decimalUpTo(MAX_SECONDS),
                        seen.firstWord().decimalUpTo(MAX_SECONDS),
                        seen.afterFirstWord().text()));
            }
            return new MemberStatus(
                    fields.one("time").decimalUpTo(MAX_SECONDS),
                    fields.one("this-device").text(),
                    fields.all("domain").stream().map(FieldFile.Entry::text).toList(),
                    fields.all("partner").stream().map(FieldFile.Entry::text).toList(),
                    holdings,
                    devices,
                    fields.all("oauth-client").stream()
                            .collect(Collectors.toMap(
                                    line -> line.firstWord().text(),
                                    line -> line.afterFirstWord().text(),
                                    (first, again) -> first)),
                    fields.atMostOne("gateway").map(FieldFile.Entry::text).orElse(""),
                    fields.atMostOne("mail-servers").map(FieldFile.Entry::text).orElse(""),
                    ServerNotices.parse(text),
                    MemberRights.parse(text),
                    Organisations.parse(text));
        } catch (MalformedFileException e) {
            throw new Failure(
                    ErrorCode.KDC_ERROR,
                    "the key server's reply cannot be read (" + e.getMessage() + "); tell your administrator",
                    e);
        }
    }
}
