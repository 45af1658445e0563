package org.pairmail.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.Discovery;
import org.pairmail.engine.net.SignOnEnrolment;
import org.pairmail.engine.vault.Account;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.SelfEnrolment;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.device.Move;
import org.pairmail.protocol.holders.Holders;
import org.pairmail.protocol.holders.KnownHolder;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "enrol",
        aliases = "enroll",
        description = "Gets this device its keys, by single sign-on, an invitation or a mailed code.")
final class EnrolCommand extends ProfileCommand {
    @Parameters(
            arity = "0..*",
            paramLabel = "INVITATION",
            description =
                    "The line from your administrator or your other device, the sign-on link, or the mailed code. A split realm takes one from each of several holders, at once or over several runs. Default: it is asked for, or read from standard input.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--kdc",
            paramLabel = "URL",
            description = "A key server with self-service. With no code, asks it to mail one.")
    private @Nullable String kdc;

    @Option(
            names = "--address",
            paramLabel = "ADDRESS",
            description = "Your address. Without --kdc, you sign in with a browser.")
    private @Nullable String address;

    @Option(
            names = "--device-name",
            paramLabel = "TEXT",
            description = "How lists of devices show this one. Default: the operating system.")
    private String deviceName = Keyring.usualDeviceName();

    @Option(
            names = "--move-to",
            paramLabel = "FINGERPRINT",
            description =
                    "Agrees to move to a new realm for your domain, whose fingerprint your administrator has confirmed. Default: ask at the terminal.")
    private String moveTo = "";

    @Option(
            names = "--reset",
            paramLabel = "FINGERPRINT",
            description =
                    "Leaves the split realm with this fingerprint, although its holders do not name the new one. Only for when they are gone for good.")
    private String reset = "";

    @Option(
            names = "--start-over",
            description = "First forgets the invitations to a split realm that earlier runs have used.")
    private boolean startOver;

    @Override
    void run() throws IOException {
        if (address == null) {
            if (kdc != null) {
                throw wrongUsage("--kdc and --address go together");
            }
            enrolBy(words.isEmpty() ? askForInvitation() : given());
            return;
        }
        if (kdc == null) {
            signOn(Address.parse(address), words.isEmpty() ? Optional.empty() : Optional.of(SignOnLink.parse(given())));
            return;
        }
        SelfEnrolment enrolment = SelfEnrolment.of(kdc, address);
        String code = words.isEmpty() ? requestCode(enrolment) : given();
        if (code.isBlank() && words.isEmpty()) {
            out().println("Within an hour, run the same command with - at its end, and give it the code.");
        } else {
            Invitation invitation = enrolment.withCode(code, options());
            if (invitation.ofHolder()) {
                err().println("Warning: " + SelfEnrolment.CODES_COUNT_AS_ONE + ".");
            }
            enrol(invitation);
        }
    }

    private void enrolBy(String text) throws IOException {
        if (SignOnLink.isIn(text) && !text.contains("invite/")) {
            SignOnLink link = SignOnLink.parse(text);
            signOn(
                    Address.parse(Terminal.ask("Your address: ")
                            .orElseThrow(() -> wrongUsage("a sign-on link needs --address"))),
                    Optional.of(link));
        } else if (SignOnEnrolment.isAddress(text)) {
            signOn(Address.parse(text), Optional.empty());
        } else {
            enrol(Invitation.parse(text));
        }
    }

    private void signOn(Address own, Optional<SignOnLink> link) throws IOException {
        Profile profile = Profile.ofUser(options());
        SignOnEnrolment found = link.isPresent()
                ? SignOnEnrolment.byLink(profile, own, link.get())
                : SignOnEnrolment.find(profile, own);
        link.ifPresent(given -> err().println("The link leads to the key server "
                + given.kdc().getAuthority() + ". Go on only if it came from your organisation."));
        found.sharedProviders().forEach(shared -> err().println("Warning: " + shared.warning() + "."));
        try (MailService service = unlockOrCreate()) {
            startOverIfAsked(service, own);
            SignOnEnrolment.Result result = found.run(
                    service.keyring.unfinishedEnrolments(),
                    page -> err().println("Sign in with a browser on this computer:\n" + page),
                    Progress.none());
            result.refusals().forEach(this::warn);
            enrol(service, result.invitation());
        }
    }

    private String given() throws IOException {
        if (!words.equals(List.of("-"))) {
            return String.join(" ", words);
        }
        return Terminal.isInteractive() && kdc != null ? askForCode() : askForInvitation();
    }

    private String requestCode(SelfEnrolment enrolment) throws IOException {
        enrolment.requestCode();
        out().println("If this is the address's first device, a code is on its way to it.");
        return askForCode();
    }

    private static String askForCode() {
        return Terminal.ask("Paste the code, or press Enter to stop here: ").orElse("");
    }

    /** A mail program may have wrapped it, and its later lines must not become the passphrase. */
    private static String askForInvitation() throws IOException {
        if (!Terminal.isInteractive()) {
            return Streams.text(null);
        }
        StringBuilder pasted = new StringBuilder();
        String question = "Paste the invitation: ";
        boolean ofHolders = false;
        boolean afterEmptyLine = false;
        while (true) {
            String line = Terminal.ask(question).orElse("");
            pasted.append(line).append('\n');
            Optional<Invitation> whole = wholeIn(pasted.toString());
            if (SignOnLink.isIn(line) || SignOnEnrolment.isAddress(pasted.toString())) {
                return pasted.toString();
            }
            if (!ofHolders
                    && (line.isBlank()
                            || whole.filter(found ->
                                            !found.ofHolder() || found.parts().size() > 1)
                                    .isPresent())) {
                return pasted.toString();
            }
            // Those of several holders may be pasted at once, with an empty line between them.
            if (line.isBlank() && afterEmptyLine) {
                return pasted.toString();
            }
            ofHolders |= whole.isPresent();
            afterEmptyLine = line.isBlank();
            question = whole.isEmpty() && !afterEmptyLine
                    ? "Paste the rest, or press Enter: "
                    : "Paste another holder's invitation, or press Enter " + (afterEmptyLine ? "again: " : "twice: ");
        }
    }

    private static Optional<Invitation> wholeIn(String pasted) {
        try {
            return Optional.of(Invitation.parse(pasted));
        } catch (IOException cutShort) {
            return Optional.empty();
        }
    }

    private void enrol(Invitation invitation) throws IOException {
        try (MailService service = unlockOrCreate()) {
            startOverIfAsked(service, invitation.address());
            enrol(service, invitation);
        }
    }

    private void startOverIfAsked(MailService service, Address own) throws IOException {
        if (startOver) {
            service.keyring.startOver(own.toString());
        }
    }

    private void enrol(MailService service, Invitation invitation) throws IOException {
        Optional<Move> move = service.keyring.moveBy(invitation);
        Move.Consent consent = move.isPresent() ? consentTo(move.get()) : Move.Consent.NONE;
        List<Membership> before = service.keyring.memberships();
        Membership membership = service.keyring.enrol(invitation, deviceName, consent);
        if (!invitation.name().isEmpty()) {
            service.vault.saveInvitedName(membership.address(), invitation.name());
        }
        Realm realm = membership.realm();
        out().println("Enrolled " + invitation.address() + ". You can write to everyone at "
                + String.join(", ", realm.domains()) + ".");
        out().println("Realm fingerprint: " + realm.id());
        if (membership.holders().isPresent()) {
            describe(membership.holders().get());
        }
        before.stream().filter(old -> old.leftAt().isPresent()).forEach(old -> describeLeft(old, service));
        renew(service);
        if (Terminal.isInteractive()) {
            signIn(service, invitation.address());
        }
        if (service.accounts.awaited().isPresent()) {
            out().println("Next: pairmail account --set-up");
        }
    }

    private Move.Consent consentTo(Move move) {
        err().println("This invitation would move this device to a second realm for your domain.");
        err().println("Present realm: " + Tokens.grouped(move.from()));
        err().println("New realm:     " + Tokens.grouped(move.to()));
        err().println(
                        "Whoever runs the new realm can read what you write from then on. Confirm its fingerprint with your"
                                + " administrator, by a route other than the invitation's.");
        if (move.needsReset() && reset.isBlank()) {
            err().println("A reset is --reset with the present fingerprint, beside --move-to.");
            return new Move.Consent(moveTo, reset);
        }
        if (moveTo.isBlank()
                && Terminal.ask("Has your administrator confirmed the new fingerprint? [yes/no] ")
                        .filter(Terminal::isYes)
                        .isPresent()) {
            return new Move.Consent(move.to(), reset);
        }
        if (moveTo.isBlank()) {
            err().println("Once it is confirmed, run this again with --move-to and the new fingerprint.");
        }
        return new Move.Consent(moveTo, reset);
    }

    private void describe(Holders holders) throws IOException {
        out().println("Any " + holders.threshold() + " of these holders make your keys: "
                + holders.all().stream().map(KnownHolder::name).collect(Collectors.joining(", ")) + ".");
        holders.all().stream()
                .filter(holder -> !holder.admitted())
                .forEach(holder -> out().println("The holder " + holder.name()
                        + " has not admitted this device yet; it is asked again by itself."));
        holders.all().forEach(holder -> holder.warning().ifPresent(words -> err().println("Warning: " + words)));
    }

    private void describeLeft(Membership old, MailService service) {
        out().println(old.address() + " has left the realm " + old.realmId() + ". Its old mail still opens.");
        old.fetchPastKeys()
                .ifPresent(failure -> warn(new Failure(
                        failure.code(),
                        "not all past keys of the old realm could be fetched (" + failure.getMessage()
                                + "). While it still runs, try again with: pairmail keys")));
        if (service.keyring.holding(old.address()).isEmpty()) {
            out().println(old.address() + " needs an invitation to the new realm too.");
        }
    }

    /** Where the administrator has set the mail servers, only the login is left. If that fails, the enrolment stands. */
    private void signIn(MailService service, Address enrolled) {
        if (service.accounts.all().stream()
                .anyMatch(account -> account.address().equals(enrolled.toString()))) {
            return;
        }
        try {
            Optional<Discovery.Found> set = service.accounts.organisationServers(enrolled);
            LoginOptions login = new LoginOptions();
            // A password in the environment would leave before the user has seen where to.
            if (set.isPresent() && login.password().given().isEmpty()) {
                Discovery.Found found = set.get();
                FoundServers.show(found, enrolled, err());
                Account account = new Account(
                        enrolled.toString(),
                        service.accounts.nameOf(enrolled.toString()),
                        "",
                        Account.Login.byPassword(found.user(), ""),
                        found.imap(),
                        found.smtp(),
                        "");
                service.accounts.save(account.withLogin(login.obtain(service.accounts, account, err())));
                out().println("Your mail account is ready. Next: pairmail sync");
            }
        } catch (IOException e) {
            warn(Failure.of(e));
        }
    }
}
