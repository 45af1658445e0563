package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Options;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.io.PrivateFiles;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Invitation;
import org.pairmail.core.internal.support.Tokens;

/** A key server's folder, and what an administrator can do there without the passphrase. */
public final class Kdc {
    private static final URI DEFAULT_URL = URI.create("https://127.0.0.1:8443");
    private static final String REALM_FILE = "realm.txt";
    private static final String SECRETS_FILE = "secrets.locked";
    private static final String DATABASE_FILE = "kdc.db";
    private static final List<String> FILES = List.of(SECRETS_FILE, REALM_FILE, DATABASE_FILE);

    final Registry registry;
    final Clock clock;
    private final Path folder;
    private final Realm realm;

    private Kdc(Path folder, Realm realm, Clock clock) throws Failure {
        this.folder = folder;
        this.realm = realm;
        this.clock = clock;
        registry = new Registry(folder.resolve(DATABASE_FILE));
    }

    /** Refuses a folder that holds any part of a realm. */
    public static void checkVacant(Path folder) throws Failure {
        for (String name : FILES) {
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                throw new Failure(
                        "realm-exists",
                        folder.resolve(name) + " exists, and a realm is never overwritten; choose another folder");
            }
        }
    }

    public static Kdc create(Path folder, MasterKey master, char[] passphrase, Clock clock) throws IOException {
        Secrets secrets = new Secrets(master, SelfSigned.newKey());
        byte[] locked = secrets.lock(passphrase);
        checkVacant(folder);
        PrivateFiles.createFolder(folder);
        List<Path> claimed = new ArrayList<>();
        try {
            // Creating each name first makes one of two simultaneous runs fail.
            for (String name : FILES) {
                PrivateFiles.createEmpty(folder.resolve(name));
                claimed.add(folder.resolve(name));
            }
            Kdc kdc = new Kdc(folder, master.realm(), clock);
            kdc.registry.set(
                    Registry.Setting.TLS_PIN, Tokens.pinOf(secrets.tlsKey().getPublic()));
            kdc.registry.set(Registry.Setting.FIRST_PERIOD, master.realm().periodAt(clock.instant()));
            PrivateFiles.write(folder.resolve(SECRETS_FILE), locked);
            PrivateFiles.write(
                    folder.resolve(REALM_FILE), master.realm().toText().getBytes(UTF_8));
            claimed.clear();
            return kdc;
        } finally {
            for (Path unfinished : claimed) {
                Files.deleteIfExists(unfinished);
            }
        }
    }

    public static Kdc open(Path folder, Options options, Clock clock) throws IOException {
        for (String name : FILES) {
            if (!Files.isRegularFile(folder.resolve(name))) {
                throw new Failure(
                        "no-realm",
                        folder + " has no " + name
                                + " that can be read; check --dir, or begin with: pairmail kdc init");
            }
        }
        return new Kdc(folder, Realm.read(folder.resolve(REALM_FILE), options), clock);
    }

    /** The realm as it is published, with the server's URL if the administrator gave one. */
    public Realm realm() {
        return publicUrl().map(realm::withKdc).orElse(realm);
    }

    public void setPublicUrl(URI url) {
        registry.set(Registry.Setting.PUBLIC_URL, url);
    }

    public Optional<URI> publicUrl() {
        return registry.get(Registry.Setting.PUBLIC_URL).map(URI::create);
    }

    /** Where the server listened last, or will by default. */
    public URI listeningUrl() {
        return registry.get(Registry.Setting.LISTENING_URL).map(URI::create).orElse(DEFAULT_URL);
    }

    /** The URL that invitations hold. */
    public URI url() {
        return publicUrl().orElseGet(this::listeningUrl);
    }

    /** One invitation for each distinct address, or none at all. */
    public List<Invitation> invite(Collection<Address> addresses, Duration validity) throws IOException {
        URI url = url();
        String pin = required(Registry.Setting.TLS_PIN);
        List<Invitation> invitations = new ArrayList<>();
        for (Address address : new LinkedHashSet<>(addresses)) {
            checkInRealm(address);
            invitations.add(new Invitation(url, realm.id(), pin, address, Tokens.random(Invitation.SECRET_BYTES)));
        }
        Instant now = clock.instant();
        registry.addInvitations(invitations, now, now.plus(validity));
        return invitations;
    }

    public KeyIssuer unlock(char[] passphrase) throws IOException {
        Secrets secrets = Secrets.unlock(Files.readAllBytes(folder.resolve(SECRETS_FILE)), passphrase, realm());
        return new KeyIssuer(this, secrets, Long.parseLong(required(Registry.Setting.FIRST_PERIOD)));
    }

    public void checkInRealm(Address address) throws PairmailException {
        if (!realm.speaksFor(address)) {
            throw new PairmailException(
                    Outcome.OUTSIDE_REALM,
                    address + " is not in this realm, which speaks for " + String.join(", ", realm.domains()));
        }
    }

    private String required(Registry.Setting setting) throws Failure {
        return registry.get(setting)
                .orElseThrow(() -> new Failure(
                        "damaged", folder.resolve(DATABASE_FILE) + " is incomplete; restore it from a backup"));
    }
}
