package org.pairmail.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.core.keywords.Keyword;
import org.pairmail.core.keywords.KeywordKey;
import org.pairmail.mime.Envelopes;
import org.pairmail.mime.MailHeaders;
import org.pairmail.mime.ProofFields;
import org.pairmail.mime.SmtpAddresses;
import org.pairmail.mime.Spool;
import org.pairmail.support.Tokens;

/** Seals mails. It is immutable, and safe to share between threads. */
public final class MailSealer {
    private static final String[] HIDDEN_HEADERS = {"Bcc", "Resent-Bcc"};
    private static final String MESSAGE_ID = "Message-ID";

    private final Sealer sealer;

    private final List<Realm> otherRealms;

    private final List<Tagging> taggings;

    private MailSealer(Sealer sealer, List<Realm> otherRealms, List<Tagging> taggings) {
        this.taggings = taggings;
        this.otherRealms = otherRealms;
        this.sealer = sealer;
    }

    public static MailSealer using(Sealer sealer) {
        return new MailSealer(sealer, List.of(), List.of());
    }

    /**
     * Recipients for whom the sealer's realm does not speak are written to under the first of these that does. A member's mail to them
     * carries a sender proof, if its From is that member and lies in one of the realm's domains.
     */
    public MailSealer withOtherRealms(List<Realm> realms) {
        return new MailSealer(sealer, List.copyOf(realms), taggings);
    }

    /** Mail to this recipient also carries 16 tags under their key, for the first 16 distinct words and for padding. */
    public MailSealer withTags(Address recipient, KeywordKey key, List<Keyword> words) {
        Tagging more = new Tagging(
                recipient,
                key,
                words.stream().distinct().limit(Envelopes.TAGS_PER_MAIL).toList());
        return new MailSealer(
                sealer,
                otherRealms,
                Stream.concat(taggings.stream(), Stream.of(more)).toList());
    }

    /**
     * Prepares a mail for everyone in its To, Cc and Bcc.
     *
     * @throws PairmailException if any one of them cannot be written to, so that nothing is sent by halves
     */
    public SealedMail seal(MimeMessage mail) throws IOException, MessagingException {
        Set<Address> visible = recipients(mail, mail.getRecipients(Message.RecipientType.TO));
        visible.addAll(recipients(mail, mail.getRecipients(Message.RecipientType.CC)));
        Set<Address> hidden = recipients(mail, mail.getRecipients(Message.RecipientType.BCC));
        hidden.removeAll(visible);
        return seal(mail, visible, hidden);
    }

    /** Prepares a mail for these alone, whatever its headers say. Whoever is not in To or Cc gets a blind copy. */
    public SealedMail seal(MimeMessage mail, Collection<Address> recipients) throws IOException, MessagingException {
        Set<Address> visible = new LinkedHashSet<>(recipients);
        visible.retainAll(namedOpenly(mail));
        Set<Address> hidden = new LinkedHashSet<>(recipients);
        hidden.removeAll(visible);
        return seal(mail, visible, hidden);
    }

    /**
     * A draft or sent copy, which keeps Bcc inside and opens for the sender alone. It needs no recipient.
     *
     * @throws IllegalStateException for a guest
     */
    public SealedMail.Delivery ownCopy(MimeMessage mail) throws IOException, MessagingException {
        sealer.check(List.of(sealer.sender().orElseThrow(() -> new IllegalStateException("a guest has no own copy"))));
        return prepare(mail, List.of()).ownCopy().orElseThrow();
    }

    private SealedMail seal(MimeMessage mail, Set<Address> visible, Set<Address> hidden)
            throws IOException, MessagingException {

        List<SealedMail.Group> groups = new ArrayList<>();
        visible.stream()
                .collect(Collectors.groupingBy(this::realmOf, LinkedHashMap::new, Collectors.toList()))
                .forEach((realm, addresses) -> groups.add(group(realm, addresses)));
        hidden.forEach(address -> groups.add(group(realmOf(address), List.of(address))));
        if (groups.isEmpty()) {
            throw new PairmailException(Outcome.BAD_ADDRESS, "the mail has no recipient; add one");
        }
        for (SealedMail.Group group : groups) {
            group.sealer().check(group.recipients());
        }

        return prepare(mail, groups);
    }

    private SealedMail prepare(MimeMessage mail, List<SealedMail.Group> groups) throws IOException, MessagingException {
        Session session = Objects.requireNonNullElseGet(mail.getSession(), () -> Session.getInstance(new Properties()));
        Charset charset = allowsUtf8(mail) ? UTF_8 : ISO_8859_1;
        String hiddenLines = Collections.list(mail.getMatchingHeaderLines(HIDDEN_HEADERS)).stream()
                .map(line -> line + "\r\n")
                .collect(Collectors.joining());
        Spool inner = innerMessage(mail, charset);
        boolean provable = groups.stream().allMatch(MailSealer::isAsMember) || canProveAuthorOf(inner);
        return new SealedMail(
                new OuterMailBuilder(session, inner),
                sealer,
                provable
                        ? groups
                        : groups.stream().map(MailSealer::withoutProof).toList(),
                hiddenLines.getBytes(charset));
    }

    /**
     * No reader accepts the proof of a partner, or of a key that From does not name. It would only raise an alarm, and show
     * whose key was used.
     */
    private boolean canProveAuthorOf(Spool inner) throws IOException {
        Optional<Address> member = sealer.sender().filter(sealer.realm().withPartners(List.of())::speaksFor);
        return member.isPresent()
                && MailHeaders.atStartOf(inner.read()).stream()
                        .flatMap(headers -> headers.mailboxes("From").stream())
                        .anyMatch(author -> author.canonical().equals(member));
    }

    private static boolean isAsMember(SealedMail.Group group) {
        return group.sealer().sender().isPresent();
    }

    private static SealedMail.Group withoutProof(SealedMail.Group group) {
        return isAsMember(group)
                ? group
                : new SealedMail.Group(
                        group.sealer().asGuestOf(group.sealer().realm()), group.recipients(), group.taggings());
    }

    /** With none that speaks for it, the sealer's own, which then refuses. */
    private Realm realmOf(Address address) {
        return Stream.concat(Stream.of(sealer.realm()), otherRealms.stream())
                .filter(realm -> realm.speaksFor(address))
                .findFirst()
                .orElse(sealer.realm());
    }

    private SealedMail.Group group(Realm realm, List<Address> recipients) {
        return new SealedMail.Group(
                sealerFor(realm),
                recipients,
                taggings.stream()
                        .filter(tagging -> recipients.contains(tagging.recipient()))
                        .toList());
    }

    private Sealer sealerFor(Realm realm) {
        if (realm.equals(sealer.realm())) {
            return sealer;
        }
        return sealer.sender().isPresent() && !realm.id().equals(sealer.realm().id())
                ? sealer.provingSenderTo(realm)
                : sealer.asGuestOf(realm);
    }

    private static boolean allowsUtf8(MimeMessage mail) {
        return mail.getSession() != null
                && Boolean.parseBoolean(mail.getSession().getProperty("mail.mime.allowutf8"));
    }

    private static Set<Address> namedOpenly(MimeMessage mail) throws MessagingException {
        String lines = Collections.list(mail.getMatchingHeaderLines(new String[] {"To", "Cc"})).stream()
                .map(line -> line + "\r\n")
                .collect(Collectors.joining());
        return MailHeaders.ifWithinLimit(lines.getBytes(UTF_8)).stream()
                .flatMap(headers -> Stream.of("To", "Cc").flatMap(name -> headers.mailboxes(name).stream()))
                .flatMap(mailbox -> mailbox.canonical().stream())
                .collect(Collectors.toSet());
    }

    private static Set<Address> recipients(MimeMessage mail, jakarta.mail.Address @Nullable [] entries)
            throws MessagingException, PairmailException {
        Set<Address> addresses = new LinkedHashSet<>();
        for (jakarta.mail.Address entry : Objects.requireNonNullElse(entries, new InternetAddress[0])) {
            InternetAddress named = (InternetAddress) entry;
            for (InternetAddress mailbox : named.isGroup() ? named.getGroup(false) : new InternetAddress[] {named}) {
                addresses.add(SmtpAddresses.canonical(mailbox, allowsUtf8(mail)));
            }
        }
        return addresses;
    }

    private static Spool innerMessage(MimeMessage mail, Charset charset) throws IOException, MessagingException {
        // Writing an unsaved message would replace its ID with one that names this machine.
        String id = Objects.requireNonNullElseGet(
                mail.getMessageID(), () -> "<" + Tokens.random(16) + "@pairmail.invalid>");
        boolean writable = mail.getFolder() == null;
        if (writable && mail.getHeader("Date") == null) {
            mail.setSentDate(Date.from(Instant.now()));
        }
        Spool inner = new Spool();
        inner.write((MESSAGE_ID + ": " + id + "\r\n").getBytes(charset));
        mail.writeTo(inner, new String[] {HIDDEN_HEADERS[0], HIDDEN_HEADERS[1], MESSAGE_ID});
        if (writable && !id.equals(mail.getMessageID())) {
            // A copy that is filed later must have the ID that was sent.
            mail.setHeader(MESSAGE_ID, id);
        }
        return withoutProofs(inner);
    }

    private static Spool withoutProofs(Spool mail) throws IOException {
        Optional<InputStream> cleaned = ProofFields.removedFrom(mail.read());
        if (cleaned.isEmpty()) {
            return mail;
        }
        Spool copy = new Spool();
        cleaned.get().transferTo(copy);
        mail.discard();
        return copy;
    }
}
