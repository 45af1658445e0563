package org.pairmail.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.pairmail.demo.Steps.check;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Draft;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.net.AccessTokens;
import org.pairmail.engine.net.SmtpMessage;
import org.pairmail.engine.net.SmtpSession;
import org.pairmail.engine.net.TlsServerConnector;
import org.pairmail.engine.people.DomainWarning;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.kdc.store.Actor;
import org.pairmail.plugin.MailSealer;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** Two organisations that have pinned each other: a true invoice, and three forged ones. */
final class OrganisationsScene {
    private static final String SUPPLIER = "northwind.test";
    private static final String NORA = "nora@" + SUPPLIER;
    private static final String ANN = "ann@example.test";
    private static final String FORGED = "Our bank has changed. Please pay invoice 1042 into account 666.";

    private final Office office;
    private final Options options;
    private final MailService ann;
    private final PrintWriter out;
    private int received;

    private OrganisationsScene(Office office, MailService ann, PrintWriter out) {
        this.office = office;
        this.ann = ann;
        this.out = out;
        options = office.kdc().options;
    }

    static void play(Office office, PrintWriter out) throws IOException {
        office.open(out);
        new OrganisationsScene(office, office.hire("Ann Archer", "ann", out), out).play();
    }

    private void play() throws IOException {
        Path folder = office.folder.resolve("northwind");
        char[] passphrase = Tokens.random(16).toCharArray();
        Kdc.create(folder, newRealm(), passphrase, Optional.empty(), Clock.systemUTC(), Actor.localAdministrator());
        try (Kdc kdc = Kdc.open(folder, options, Clock.systemUTC())) {
            ServerSecrets secrets = kdc.unlock(passphrase);
            try (KdcServer server = KdcServer.start(kdc, secrets, ServerOptions.onLoopback(0))) {
                out.println("Key server of a supplier, " + SUPPLIER + ": " + server.url());
                MailService nora = office.newDevice("nora");
                nora.keyring.enrol(new Office.KeyServer(kdc, secrets, server).invite(Address.parse(NORA)), "Demo");
                office.giveAccount(nora, Address.parse(NORA), "Nora North");
                out.println("Enrolled " + NORA
                        + " there.\n\nThe two administrators read each other their fingerprints on the telephone.");
                pin(office.kdc(), kdc, SUPPLIER);
                pin(kdc, office.kdc(), "example.test");
                // Devices ask every hour by themselves.
                ann.keyring.learn();
                nora.keyring.learn();
                exchange(nora);
            }
        }
        forge();
        out.println();
    }

    private MasterKey newRealm() throws IOException {
        return MasterKey.generate(Curve.A1536, 30, options).withDomains(List.of(SUPPLIER));
    }

    private void pin(Kdc own, Kdc other, String domain) throws IOException {
        OrganisationPins pins = new OrganisationPins(Administration.local(own));
        String fingerprint = Tokens.grouped(other.realm().id());
        Realm published =
                pins.published(domain, RealmLookup.at(domain, other.url().toString()));
        pins.pin(OrganisationPins.confirmed(published, fingerprint, List.of(domain)));
        out.println("    pairmail kdc organisations pin " + domain + " --fingerprint \"" + fingerprint + "\"");
    }

    private void exchange(MailService nora) throws IOException {
        Steps.send(nora, Draft.of(ANN, "Invoice 1042", "Please pay 18,400 into our usual account.\n"));
        check(
                read("Nora sends an invoice", Protection.Level.VERIFIED_EXTERNAL)
                        .isEmpty(),
                "the true invoice has a warning");
        Steps.send(ann, Draft.of(NORA, "Re: Invoice 1042", "It goes out on Friday.\n"));
        ShownMail reply = nora.reading.read(Steps.inbox(nora, 1).get(0), Progress.none());
        check(reply.protection().level() == Protection.Level.VERIFIED_EXTERNAL, "the reply is not verified");
        out.println("Ann answers, and Nora sees that " + reply.protection().detail() + ".");
    }

    private void forge() throws IOException {
        // Anyone can hand a mail to a mail server. Ann's login is the one that the demo has at hand.
        try (SmtpSession smtp = new TlsServerConnector(ann.accounts.first(), new AccessTokens(ann.vault)).smtp(false)) {
            smtp.send(new SmtpMessage(List.of(ANN), mail -> mail.write(invoiceFrom(NORA))));
            expect(
                    "A forger writes Nora's address into an ordinary mail",
                    Protection.Level.NOT_ENCRYPTED,
                    DomainWarning.Kind.NO_PROOF);

            smtp.send(sealedAsNora());
            expect(
                    "He founds a realm that claims " + SUPPLIER + ", and seals the mail with a key of his own for Nora",
                    Protection.Level.GUEST,
                    DomainWarning.Kind.NO_PROOF);

            smtp.send(new SmtpMessage(List.of(ANN), mail -> mail.write(invoiceFrom("nora@n0rthwind.test"))));
            expect(
                    "He registers a domain that looks the same",
                    Protection.Level.NOT_ENCRYPTED,
                    DomainWarning.Kind.LOOK_ALIKE);
        }
        out.println("Only the true invoice was verified, and each forged one had a warning.");
    }

    private static byte[] invoiceFrom(String address) {
        return ("From: Nora North <" + address + ">\r\nTo: " + ANN + "\r\nSubject: Invoice 1042\r\n\r\n" + FORGED
                        + "\r\n")
                .getBytes(UTF_8);
    }

    private SmtpMessage sealedAsNora() throws IOException {
        MasterKey own = newRealm();
        Sealer sealer = Sealer.from(own.issue(
                Address.parse(NORA), own.realm().periodAt(Clock.systemUTC().instant())));
        try {
            MimeMessage mail =
                    new MimeMessage(Session.getInstance(new Properties()), new ByteArrayInputStream(invoiceFrom(NORA)));
            return SmtpMessage.of(MailSealer.using(sealer)
                    .withOtherRealms(List.of(office.kdc().realm()))
                    .seal(mail)
                    .deliveries()
                    .get(0));
        } catch (MessagingException e) {
            throw new Failure(ErrorCode.DEMO_FAILED, "the forged mail cannot be made; please report this", e);
        }
    }

    private void expect(String story, Protection.Level level, DomainWarning.Kind kind) throws IOException {
        check(
                read(story, level).map(DomainWarning::kind).equals(Optional.of(kind)),
                "a forged invoice lacks its warning");
    }

    /** Shows Ann's newest mail, and returns its warning. */
    private Optional<DomainWarning> read(String story, Protection.Level level) throws IOException {
        long id = Steps.inbox(ann, ++received).stream().max(Long::compare).orElseThrow();
        ShownMail mail = ann.reading.read(id, Progress.none());
        Optional<DomainWarning> warning = ann.people.warningAbout(id, mail);
        check(mail.protection().level() == level, "a mail has the wrong status");
        String status = mail.protection().detail().isEmpty()
                ? "not encrypted"
                : mail.protection().detail();
        Steps.show(
                out,
                story + ". Ann sees",
                "Status: " + status + "\n"
                        + warning.map(doubt -> "Warning: " + doubt.phrase() + "\n")
                                .orElse("")
                        + "From: " + mail.people("From") + "\n\n"
                        + mail.readableText().strip());
        return warning;
    }
}
