package org.pairmail.demo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.engine.MailService;
import org.pairmail.engine.vault.Account;
import org.pairmail.engine.vault.Profile;
import org.pairmail.gateway.Gateway;
import org.pairmail.gateway.config.GatewayFolder;
import org.pairmail.kdc.AccessGrants;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.ValidationErrors;
import org.pairmail.kdc.console.ConsoleServer;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.kdc.split.Plan;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.protocol.Invitation;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.MailEndpoint;
import org.pairmail.support.Tokens;

/** A made-up organisation in a temporary folder, which closing removes. */
final class Office implements AutoCloseable {
    /** For whoever tries the lock in a window. */
    static final String PASSPHRASE = "demo demo";

    private static final String DOMAIN = "example.test";

    final Path folder;
    private final Options options;
    private final List<MailService> staff = new ArrayList<>();
    private final List<Gateway> gateways = new ArrayList<>();
    private final List<KeyServer> keyServers = new ArrayList<>();
    private @Nullable LoopbackMailServer mailServer;
    private @Nullable ConsoleServer console;
    private boolean closed;

    /** The realm's only one, or one of its holders. */
    record KeyServer(Kdc kdc, ServerSecrets secrets, KdcServer server) {
        Invitation invite(Address address) throws IOException {
            return invite(address, "");
        }

        /** The name goes into the directory. */
        Invitation invite(Address address, String name) throws IOException {
            return Invitation.parse(Administration.local(kdc)
                    .grants()
                    .invite(
                            List.of(new AccessGrants.Invitee(address, "", name)),
                            AccessGrants.Terms.usual(Duration.ofHours(1)),
                            new ValidationErrors())
                    .get(0)
                    .toLine());
        }
    }

    Office(Options options) throws IOException {
        this.options = options;
        folder = Files.createTempDirectory("pairmail-demo-");
    }

    synchronized void open(PrintWriter out) throws IOException {
        char[] passphrase = Tokens.random(16).toCharArray();
        MasterKey master = MasterKey.generate(Curve.A1536, 30, options).withDomains(List.of(DOMAIN));
        Kdc.create(
                folder.resolve("kdc"),
                master,
                passphrase,
                Optional.empty(),
                Clock.systemUTC(),
                Actor.localAdministrator());
        KeyServer keyServer = serve("kdc", passphrase, 0);
        out.println("Key server for " + DOMAIN + " on " + master.realm().curve() + ": " + keyServer.server.url());
        openMailServer(out);
    }

    /** In place of {@link #open}: founds a split realm, and returns its running holders in the order of their names. */
    synchronized List<KeyServer> openSplit(int threshold, List<String> names, PrintWriter out) throws IOException {
        record Site(String name, String passphrase, ServerSocket port) {}
        List<Site> sites = new ArrayList<>();
        try {
            Founding founding = new Founding(folder, options);
            for (String name : names) {
                // The roster has the URLs, so each port is kept free from before the ceremony.
                Site site = new Site(name, Tokens.random(16), new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                sites.add(site);
                founding.add(name, "https://127.0.0.1:" + site.port.getLocalPort(), site.passphrase.toCharArray());
            }
            founding.finish(new Plan.Basis(Curve.A1536, 30, List.of(DOMAIN)), threshold);
            for (Site site : sites) {
                site.port.close();
                KeyServer holder = serve(site.name, site.passphrase.toCharArray(), site.port.getLocalPort());
                out.println("Holder " + site.name + " for " + DOMAIN + " on "
                        + holder.kdc.realm().curve() + ": " + holder.server.url());
            }
        } finally {
            for (Site site : sites) {
                site.port.close();
            }
        }
        openMailServer(out);
        return List.copyOf(keyServers);
    }

    private KeyServer serve(String name, char[] passphrase, int port) throws IOException {
        Kdc kdc = Kdc.open(folder.resolve(name), options, Clock.systemUTC());
        ServerSecrets secrets = kdc.unlock(passphrase);
        KeyServer keyServer = new KeyServer(kdc, secrets, KdcServer.start(kdc, secrets, onLoopback(port)));
        keyServers.add(keyServer);
        return keyServer;
    }

    /** Holders start one after another, and a scene stops one, so that they miss each other is no news. */
    private static ServerOptions onLoopback(int port) {
        return new ServerOptions(
                ServerOptions.onLoopback(port).address(), Optional.empty(), false, Set.of(), problem -> {
                    if (problem.code() != ErrorCode.KDC_UNREACHABLE) {
                        ServerOptions.print(problem);
                    }
                });
    }

    private void openMailServer(PrintWriter out) throws IOException {
        mailServer = new LoopbackMailServer(folder);
        out.println("Mail server: SMTP on " + mailServer.smtp() + " and IMAP on " + mailServer.imap() + ", with TLS");
    }

    /** Invites someone, enrols them over HTTPS, and gives them a mail account. */
    synchronized MailService hire(String name, String login, PrintWriter out) throws IOException {
        Address address = Address.parse(login + "@" + DOMAIN);
        MailService person = newDevice(login);
        person.keyring.enrol(keyServers.get(0).invite(address, name), "Demo");
        giveAccount(person, address, name);
        out.println("Enrolled " + address + " with an invitation.");
        return person;
    }

    /** It has a vault, and no key yet. */
    synchronized MailService newDevice(String name) throws IOException {
        MailService device = MailService.create(
                new Profile(folder.resolve(name), options, Clock.systemUTC()), PASSPHRASE.toCharArray());
        staff.add(device);
        return device;
    }

    synchronized void giveAccount(MailService person, Address address, String name) throws IOException {
        person.accounts.save(requireNonNull(mailServer).newAccount(address, name));
    }

    /** Starts the web console with Ann as its owner, and returns the words that offer her one-time link. */
    synchronized String openConsole() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        URI url = URI.create("http://localhost:" + port);
        Administrators accounts = new Administrators(Administration.local(kdc()));
        accounts.setUrl(Optional.of(url));
        console = new ConsoleServer(kdc(), keyServers.get(0).secrets, url, onLoopback(port));
        return "To see the key server's console, open this one-time link in a browser:\n"
                + accounts.add(Address.parse("ann@" + DOMAIN), ConsoleRole.OWNER);
    }

    synchronized Kdc kdc() {
        return keyServers.get(0).kdc;
    }

    /** In front of the mail server, and not yet started. */
    synchronized GatewayFolder newGateway(String domain, String... settings) throws IOException {
        LoopbackMailServer behind = requireNonNull(mailServer);
        GatewayFolder gateway = new GatewayFolder(folder.resolve(domain));
        gateway.create(List.of(domain), behind.forGateways(), Optional.empty());
        gateway.add("tls-cert " + behind.identity);
        gateway.add(settings);
        return gateway;
    }

    /** A gateway that has run before keeps its HTTPS port. */
    synchronized Gateway start(GatewayFolder gateway) throws IOException {
        gateways.add(new Gateway(
                gateway,
                new Gateway.Start(
                        OptionalInt.of(0), OptionalInt.empty(), options, Clock.systemUTC(), ServerOptions::print)));
        return gateways.get(gateways.size() - 1);
    }

    /** From now on this person's mail is submitted to the gateway. */
    static void route(MailService person, Gateway gateway) throws IOException {
        Account account = person.accounts.first();
        person.accounts.save(account.withServers(
                account.imap(), new MailEndpoint("127.0.0.1", gateway.smtpPort(), MailEndpoint.Security.STARTTLS)));
    }

    synchronized void stopKeyServer() {
        keyServers.get(0).server.close();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            staff.forEach(MailService::close);
            gateways.forEach(Gateway::close);
            if (console != null) {
                console.close();
            }
            keyServers.forEach(each -> each.server.close());
            keyServers.forEach(each -> each.kdc.close());
            if (mailServer != null) {
                mailServer.close();
            }
        } finally {
            deleteFolder();
        }
    }

    private void deleteFolder() {
        try {
            PrivateFiles.deleteFolder(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
