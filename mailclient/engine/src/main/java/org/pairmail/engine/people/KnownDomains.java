package org.pairmail.engine.people;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.PairmailException;
import org.pairmail.engine.mail.Protection;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.client.RealmLookup;

/** The domains that are known to use Pairmail, at one moment. It reads nothing and asks nobody, so a window may ask it. */
public final class KnownDomains {
    public static final KnownDomains NONE = new KnownDomains(List.of(), Set.of());

    /** The mail that has made someone pin a domain should get the warning too. */
    private static final Duration LOOKING_BACK = Duration.ofDays(30);

    private static final int MAX_SENDERS = 100;
    private static final int MAX_LENGTH = 300;
    private static final int MAX_REMEMBERED = 10_000;
    private static final Pattern DOMAIN_IN_NAME = Pattern.compile("[@＠﹫]([\\p{L}\\p{N}\\p{M}\\p{Cf}.-]++)");

    private final Map<String, Known> byName = new LinkedHashMap<>();
    private final Set<String> ofContacts;
    private final Map<String, DomainLook> looks = new ConcurrentHashMap<>();
    private final Map<String, Optional<Known>> resemblances = new ConcurrentHashMap<>();

    /** On whose word a domain is known, the weightiest first. */
    public enum Source {
        OWN,
        ADMINISTRATOR,
        USER
    }

    /** One domain, with its realm and since when it is known. */
    public record Known(String domain, String realmId, Source source, Instant since) {}

    /** {@code ofContacts} are the domains in the address book, which are not doubted for being merely close to a known one. */
    public KnownDomains(Collection<Known> known, Set<String> ofContacts) {
        known.stream()
                .sorted(Comparator.comparing(Known::source).thenComparing(Known::since))
                .forEach(each -> byName.putIfAbsent(each.domain, each));
        this.ofContacts = Set.copyOf(ofContacts);
    }

    public Optional<Known> find(String domain) {
        return Optional.ofNullable(byName.get(domain));
    }

    /** The weightiest, for a mail's From. {@code level} is empty while the mail has not been looked at. */
    public Optional<DomainWarning> about(List<Mailbox> from, Optional<Protection.Level> level) {
        boolean verified = level.filter(Protection.Level::isVerified).isPresent();
        // Of a mail that has not been opened, nobody knows whether it has a proof.
        boolean opened =
                level.filter(known -> known != Protection.Level.UNREADABLE).isPresent();
        List<DomainWarning> warnings = new ArrayList<>();
        for (Mailbox sender : from.subList(0, Math.min(from.size(), MAX_SENDERS))) {
            String domain = canonical(KnownPeople.domainOf(sender.address()));
            warningFor(domain, opened && !verified).ifPresent(warnings::add);
            // Other programs show a name such as "billing@acme.com" in place of the address.
            DOMAIN_IN_NAME
                    .matcher(sender.name().substring(0, Math.min(sender.name().length(), MAX_LENGTH)))
                    .results()
                    .map(found -> canonical(found.group(1)))
                    .filter(named -> !named.equals(domain))
                    .forEach(named -> warningFor(named, opened).ifPresent(warnings::add));
        }
        return warnings.stream()
                .min(Comparator.comparing((DomainWarning warning) -> !warning.standsOut())
                        .thenComparing(DomainWarning::from));
    }

    private Optional<DomainWarning> warningFor(String domain, boolean unproven) {
        Optional<Known> imitated = resembledBy(domain);
        if (imitated.isPresent()) {
            return imitated.map(known -> warning(DomainWarning.Kind.LOOK_ALIKE, domain, known, Instant.MIN));
        }
        return governing(domain)
                .filter(unused -> unproven)
                .map(known -> warning(DomainWarning.Kind.NO_PROOF, domain, known, known.since.minus(LOOKING_BACK)));
    }

    private static DomainWarning warning(DomainWarning.Kind kind, String claimed, Known known, Instant from) {
        return new DomainWarning(
                kind, claimed.replaceAll("[^!-~]", "?"), known.domain, known.source == Source.OWN, from);
    }

    /** What is no domain stays as it is, since it may still look like one. */
    private static String canonical(String claimed) {
        String end = claimed.substring(Math.max(0, claimed.length() - MAX_LENGTH));
        try {
            return RealmLookup.domainIn(end);
        } catch (PairmailException noDomain) {
            return end.toLowerCase(Locale.ROOT);
        }
    }

    /** The known domain that this one is, or lies under. A forger could as well write from billing.acme.com. */
    private Optional<Known> governing(String domain) {
        return Stream.iterate(domain, rest -> rest.contains("."), rest -> rest.substring(rest.indexOf('.') + 1))
                .flatMap(rest -> find(rest).stream())
                .findFirst();
    }

    /** The known domain that this canonical one could be taken for. */
    public Optional<Known> resembledBy(String domain) {
        if (resemblances.size() >= MAX_REMEMBERED) {
            resemblances.clear();
        }
        return resemblances.computeIfAbsent(domain, this::findResembled);
    }

    private Optional<Known> findResembled(String domain) {
        Optional<Known> itself = governing(domain);
        if (byName.isEmpty()
                || itself.filter(known -> known.source != Source.USER).isPresent()) {
            return Optional.empty();
        }
        // A forger can publish a realm too, so what the user has pinned is still compared with what was known before.
        List<Known> others = byName.values().stream()
                .takeWhile(known -> !itself.equals(Optional.of(known)))
                .filter(known -> itself.filter(pinned -> pinned.realmId.equals(known.realmId))
                        .isEmpty())
                .toList();
        DomainLook look = DomainLook.of(domain);
        boolean accepted = itself.isPresent() || ofContacts.contains(domain);
        return others.stream()
                .filter(known -> look.imitates(lookOf(known)))
                .findFirst()
                .or(() -> others.stream()
                        .filter(known -> !accepted && look.isCloseTo(lookOf(known)))
                        .findFirst());
    }

    private DomainLook lookOf(Known known) {
        return looks.computeIfAbsent(known.domain, DomainLook::of);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KnownDomains same && byName.equals(same.byName) && ofContacts.equals(same.ofContacts);
    }

    @Override
    public int hashCode() {
        return byName.hashCode();
    }
}
