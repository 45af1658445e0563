package org.pairmail.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.core.internal.support.Tokens;

/** Seals mails. It is immutable, and safe to share between threads. */
public final class MailSealer {
    private static final String[] HIDDEN_HEADERS = {"Bcc", "Resent-Bcc"};
    private static final String MESSAGE_ID = "Message-ID";

    private final Sealer sealer;

    private final List<Realm> otherRealms;

    private MailSealer(Sealer sealer, List<Realm> otherRealms) {
        this.otherRealms = otherRealms;
        this.sealer = sealer;
    }

    public static MailSealer using(Sealer sealer) {
        return new MailSealer(sealer, List.of());
    }

    /** Recipients for whom the sealer's realm does not speak are written to as a guest of the first of these that does. */
    public MailSealer withOtherRealms(List<Realm> realms) {
        return new MailSealer(sealer, List.copyOf(realms));
    }

    /**
     * Prepares a mail for everyone in its To, Cc and Bcc.
     *
     * @throws PairmailException if any one of them cannot be written to, so that nothing is sent by halves
     */
    public SealedMail seal(MimeMessage mail) throws IOException, MessagingException {
        Session session = Objects.requireNonNullElseGet(mail.getSession(), () -> Session.getInstance(new Properties()));
        boolean utf8 = Boolean.parseBoolean(session.getProperty("mail.mime.allowutf8"));
        Set<Address> visible = recipients(mail, Message.RecipientType.TO, utf8);
        visible.addAll(recipients(mail, Message.RecipientType.CC, utf8));
        Set<Address> hidden = recipients(mail, Message.RecipientType.BCC, utf8);
        hidden.removeAll(visible);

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

        Charset charset = utf8 ? UTF_8 : ISO_8859_1;
        String hiddenLines = Collections.list(mail.getMatchingHeaderLines(HIDDEN_HEADERS)).stream()
                .map(line -> line + "\r\n")
                .collect(Collectors.joining());
        return new SealedMail(
                new Carrier(session, innerMessage(mail, charset)), sealer, groups, hiddenLines.getBytes(charset));
    }

    /** With none that speaks for it, the sealer's own, which then refuses. */
    private Realm realmOf(Address address) {
        return Stream.concat(Stream.of(sealer.realm()), otherRealms.stream())
                .filter(realm -> realm.speaksFor(address))
                .findFirst()
                .orElse(sealer.realm());
    }

    private SealedMail.Group group(Realm realm, List<Address> recipients) {
        return new SealedMail.Group(realm.equals(sealer.realm()) ? sealer : sealer.asGuestOf(realm), recipients);
    }

    private static Set<Address> recipients(MimeMessage mail, Message.RecipientType type, boolean utf8)
            throws MessagingException, PairmailException {
        Set<Address> addresses = new LinkedHashSet<>();
        for (jakarta.mail.Address entry :
                Objects.requireNonNullElse(mail.getRecipients(type), new InternetAddress[0])) {
            InternetAddress named = (InternetAddress) entry;
            for (InternetAddress mailbox : named.isGroup() ? named.getGroup(false) : new InternetAddress[] {named}) {
                // Without that property Jakarta Mail cuts each character to its low byte.
                if (!utf8 && !US_ASCII.newEncoder().canEncode(mailbox.getAddress())) {
                    throw new PairmailException(
                            Outcome.BAD_ADDRESS,
                            "an address outside ASCII needs the session property mail.mime.allowutf8=true");
                }
                addresses.add(Address.parse(mailbox.getAddress()));
            }
        }
        return addresses;
    }

    private static Spool innerMessage(MimeMessage mail, Charset charset) throws IOException, MessagingException {
        // Writing an unsaved message would replace its ID with one that names this machine.
        String id = Objects.requireNonNullElseGet(
                mail.getMessageID(), () -> "<" + Tokens.random(16) + "@pairmail.invalid>");
        if (mail.getHeader("Date") == null) {
            mail.setSentDate(Date.from(Instant.now()));
        }
        Spool inner = new Spool();
        inner.write((MESSAGE_ID + ": " + id + "\r\n").getBytes(charset));
        mail.writeTo(inner, new String[] {HIDDEN_HEADERS[0], HIDDEN_HEADERS[1], MESSAGE_ID});
        return inner;
    }
}
