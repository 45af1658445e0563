package org.pairmail.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.Curve;
import org.pairmail.core.MasterKey;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.HolderFile;
import org.pairmail.kdc.HolderState;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KdcFolder;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.http.KdcServer;
import org.pairmail.kdc.split.Ceremony;
import org.pairmail.kdc.split.HolderStore;
import org.pairmail.kdc.split.Plan;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.Limit;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.PassphraseLock;
import org.pairmail.support.Tokens;

/** A key server on loopback, with SQLite in a temporary folder, and rate limits that are checked but never reached. */
public final class LocalKdc implements AutoCloseable {
    public final Kdc kdc;
    final KdcServer server;
    private final Path root = Files.createTempDirectory("pairmail-bench-");

    /** The roster's ports are kept, so that a holder that asks the others reaches no stranger. */
    private final List<Socket> silentPorts = new ArrayList<>();

    private interface Founding {
        void found(Path folder, char[] passphrase) throws IOException;
    }

    public LocalKdc(MasterKey master) throws IOException {
        this((folder, passphrase) -> Kdc.create(
                folder, master, passphrase, Optional.empty(), Clock.systemUTC(), Actor.localAdministrator()));
    }

    private LocalKdc(Founding founding) throws IOException {
        char[] passphrase = Tokens.random(16).toCharArray();
        Path folder = root.resolve("kdc");
        founding.found(folder, passphrase);
        kdc = Kdc.open(folder, Fixtures.WEAK, Clock.systemUTC());
        for (Limit limit : Limit.values()) {
            Administration.local(kdc).setLimit(limit, Limit.MAX);
        }
        server = KdcServer.start(kdc, kdc.unlock(passphrase), ServerOptions.onLoopback(0));
    }

    /** One holder of a realm at 3 of 5 whose keys never change. The others do not run. */
    static LocalKdc holder() throws IOException {
        List<Socket> ports = Stream.generate(Socket::new).limit(5).toList();
        for (Socket port : ports) {
            port.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        }
        LocalKdc local = new LocalKdc((folder, passphrase) -> foundSplitRealm(folder, passphrase, ports));
        local.silentPorts.addAll(ports);
        return local;
    }

    private static void foundSplitRealm(Path folder, char[] passphrase, List<Socket> ports) throws IOException {
        PassphraseLock lock = ServerSecrets.newLock(passphrase);
        List<Ceremony> holders = new ArrayList<>();
        List<Path> cards = new ArrayList<>();
        for (int i = 1; i <= ports.size(); i++) {
            HolderFile file = HolderFile.create(
                    new KdcFolder(i == 1 ? folder : folder.resolveSibling("h" + i)), HolderState.generate(), lock);
            holders.add(
                    new Ceremony(new HolderStore(file, Fixtures.WEAK, Clock.systemUTC(), Actor.localAdministrator())));
            cards.add(beside(
                    folder,
                    holders.get(i - 1)
                            .card(
                                    "h" + i,
                                    "https://127.0.0.1:" + ports.get(i - 1).getLocalPort())));
        }
        Plan plan = Plan.founding(new Plan.Basis(Curve.A1536, 0, List.of("example.test")), 3, cards);
        List<Path> deals = new ArrayList<>();
        for (Ceremony holder : holders) {
            deals.add(beside(folder, holder.deal(plan, plan.id(), false)));
        }
        List<Path> confirmations = new ArrayList<>();
        for (Ceremony holder : holders) {
            confirmations.add(beside(folder, holder.confirm(plan, plan.id(), deals)));
        }
        holders.get(0).activate(confirmations);
    }

    private static Path beside(Path folder, String text) throws IOException {
        return Files.writeString(folder.resolveSibling(Tokens.random(8)), text);
    }

    @Override
    public void close() throws IOException {
        server.close();
        kdc.close();
        for (Socket port : silentPorts) {
            port.close();
        }
        PrivateFiles.deleteFolder(root);
    }
}
