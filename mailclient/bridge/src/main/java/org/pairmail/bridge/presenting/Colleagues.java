package org.pairmail.bridge.presenting;

import java.net.IDN;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.engine.mail.DisplayNames;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.people.DomainWarning;
import org.pairmail.engine.people.KnownDomains;
import org.pairmail.engine.people.KnownPeople;
import org.pairmail.mime.HeaderBlock;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.Mailbox;
import org.pairmail.protocol.DirectoryEntry;

/**
 * Decides whether a mail names a colleague as its sender without proof. The address book has no say, since a mail program
 * shows the name that the mail gives, and not the one that the user has noted.
 */
public final class Colleagues {

    private static final List<String> SENDER_FIELDS = List.of("From", "Sender", "Resent-From");
    /** No honest mail has longer ones, and a name could hide in them. */
    private static final int MAX_SENDERS_LENGTH = 2000;

    private static final int MAX_REMEMBERED = 10_000;
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\p{M}]+");
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");

    private final Set<String> domains;
    private final Predicate<String> isOwn;
    private final List<String> looksOfDomains;
    private final KnownPeople everyone;
    private final KnownPeople others;
    private final Map<Question, Boolean> answers = new ConcurrentHashMap<>();

    private final KnownDomains known;
    private final Map<Claim, Optional<DomainWarning>> domainWarnings = new ConcurrentHashMap<>();

    /** What is known of a mail's sender. */
    public enum Proof {
        NONE,
        /** The user has filed it, so it may name the user. */
        FILED_BY_THE_USER,
        /** Its address is verified, which says nothing of an outsider's name. */
        ADDRESS
    }

    private record Claim(String senders, Protection.Level status) {}

    private record Question(String senders, Proof proof) {}

    /**
     * For one state of the directory.
     *
     * @param domains those of the user's organisation
     * @param isOwn whether the user may write from an address
     */
    public Colleagues(Set<String> domains, List<DirectoryEntry> directory, Predicate<String> isOwn) {
        this(domains, directory, isOwn, KnownDomains.NONE);
    }

    /** It also watches for the domains of other organisations. */
    public Colleagues(
            Set<String> domains, List<DirectoryEntry> directory, Predicate<String> isOwn, KnownDomains known) {
        this.known = known;
        this.domains = Set.copyOf(domains);
        this.isOwn = isOwn;
        looksOfDomains = domains.stream()
                .flatMap(domain -> looksOf(IDN.toUnicode(domain)))
                .toList();
        everyone = new KnownPeople(domains, directory, Map.of());
        List<DirectoryEntry> own =
                directory.stream().filter(entry -> isOwn.test(entry.address())).toList();
        Set<String> ownNames = own.stream().map(DirectoryEntry::name).collect(Collectors.toSet());
        ownNames.remove("");
        others = new KnownPeople(
                domains,
                directory.stream()
                        .filter(entry -> !own.contains(entry) && !ownNames.contains(entry.name()))
                        .toList(),
                Map.of());
    }

    /** The fields that name a mail's sender, as the other methods take them. */
    static String sendersIn(HeaderBlock header) {
        String charset = MailHeaders.ifWithinLimit(
                        header.only(List.of("Content-Type")).bytes())
                .map(MailHeaders::charsetLine)
                .orElse("");
        String senders = charset + header.only(SENDER_FIELDS).text();
        return senders.substring(0, Math.min(senders.length(), MAX_SENDERS_LENGTH + 1));
    }

    /** Whether the mail has one author, who is the user. */
    public boolean isFromTheUser(String senders) {
        return parsed(HeaderBlock.of(senders))
                .soleAuthor()
                .filter(author -> isOwn.test(author.toString()))
                .isPresent();
    }

    public boolean needsWarning(String senders, Proof proof) {
        if (answers.size() >= MAX_REMEMBERED) {
            answers.clear();
        }
        return answers.computeIfAbsent(new Question(senders, proof), this::answer);
    }

    /** Of a domain that is not the user's own, for which {@link #needsWarning} has stricter rules. */
    Optional<DomainWarning> domainWarning(String senders, Protection.Level status) {
        if (domainWarnings.size() >= MAX_REMEMBERED) {
            domainWarnings.clear();
        }
        return domainWarnings.computeIfAbsent(new Claim(senders, status), unused -> {
            HeaderBlock all = HeaderBlock.of(senders);
            String charset = parsed(all).charsetLine();
            // Programs differ in which of several From fields they show.
            List<Mailbox> from = all.only(List.of("From")).fields().stream()
                    .flatMap(field -> parsed(HeaderBlock.of(charset + field.text())).mailboxes("From").stream())
                    .toList();
            return known.about(from, Optional.of(status)).filter(DomainWarning::standsOut);
        });
    }

    private boolean answer(Question question) {
        if (question.senders.length() > MAX_SENDERS_LENGTH) {
            return true;
        }
        HeaderBlock senders = HeaderBlock.of(question.senders);
        if (question.proof == Proof.ADDRESS
                && parsed(senders).mailboxes("From").stream()
                        .map(Colleagues::addressOf)
                        .allMatch(this::isInOwnDomain)) {
            return false;
        }
        String charset = parsed(senders).charsetLine();
        return senders.only(SENDER_FIELDS).fields().stream()
                .map(field -> parsed(HeaderBlock.of(charset + field.text())))
                .anyMatch(
                        field -> SENDER_FIELDS.stream().anyMatch(name -> namesColleague(field, name, question.proof)));
    }

    private boolean namesColleague(MailHeaders field, String name, Proof proof) {
        List<Mailbox> mailboxes = field.mailboxes(name);
        List<String> addresses = mailboxes.stream().map(Colleagues::addressOf).toList();
        List<String> claims = new ArrayList<>();
        mailboxes.forEach(mailbox -> claims.add(mailbox.name()));
        // Only the address in From is verified.
        if (proof == Proof.ADDRESS && name.equals("From")) {
            return namesOwnDomain(claims.stream()) || resembles(everyone, claims, addresses);
        }
        if (proof == Proof.FILED_BY_THE_USER
                && !addresses.isEmpty()
                && addresses.stream().allMatch(isOwn)) {
            return resembles(others, claims, List.of());
        }
        // Programs disagree on what is a name, a comment or a group, and may show any of it.
        field.text(name).ifPresent(claims::add);
        return namesOwnDomain(Stream.concat(claims.stream(), addresses.stream().map(Colleagues::inItsOwnLetters)))
                || resembles(proof == Proof.FILED_BY_THE_USER ? others : everyone, claims, addresses);
    }

    private boolean namesOwnDomain(Stream<String> texts) {
        return texts.flatMap(Colleagues::looksOf)
                .anyMatch(look -> looksOfDomains.stream().anyMatch(look::contains));
    }

    boolean isInOwnDomain(String address) {
        return domains.contains(address.substring(address.lastIndexOf('@') + 1));
    }

    private static boolean resembles(KnownPeople people, List<String> claims, List<String> addresses) {
        return Stream.concat(
                        claims.stream()
                                .map(claim -> SPACES.matcher(
                                                INVISIBLE.matcher(claim).replaceAll(""))
                                        .replaceAll(" "))
                                .map(claim -> new Mailbox(claim, "")),
                        addresses.stream().map(address -> new Mailbox("", address)))
                .anyMatch(claimed -> people.recipient(claimed).resembles().isPresent());
    }

    private static String addressOf(Mailbox mailbox) {
        return mailbox.canonical().map(Address::toString).orElse(mailbox.address());
    }

    private static String inItsOwnLetters(String address) {
        int domain = address.lastIndexOf('@') + 1;
        return address.substring(0, domain) + IDN.toUnicode(address.substring(domain));
    }

    /** Each word has a space on both sides. */
    private static Stream<String> looksOf(String text) {
        return DisplayNames.looksOf(text).stream().map(words -> " " + String.join(" ", words) + " ");
    }

    private static MailHeaders parsed(HeaderBlock fields) {
        return MailHeaders.ifWithinLimit(fields.bytes()).orElseThrow();
    }
}
