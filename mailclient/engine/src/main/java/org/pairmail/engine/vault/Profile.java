package org.pairmail.engine.vault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Options;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.support.DecryptedFiles;

/**
 * One person's files on one device.
 *
 * @param folder holds the vault and the settings
 * @param localFolder holds the mail store, and whatever else must not follow the person to another machine. It differs from
 *     {@code folder} on Windows alone, which copies a roaming profile at each login.
 * @param lookup where the realms of domains are sought. Only the user's own profile asks anyone by default
 */
public record Profile(Path folder, Path localFolder, Options options, Clock clock, RealmLookup lookup) {
    public Profile(Path folder, Path localFolder, Options options, Clock clock) {
        this(folder, localFolder, options, clock, RealmLookup.OFF);
    }

    public Profile(Path folder, Options options, Clock clock) {
        this(folder, folder, options, clock);
    }

    /** {@code PAIRMAIL_HOME}, or else the platform's usual place. */
    public static Profile ofUser(Options options) {
        return of(System.getProperty("os.name"), System::getenv, options).withLookup(RealmLookup.ofEnvironment());
    }

    public Profile withLookup(RealmLookup other) {
        return new Profile(folder, localFolder, options, clock, other);
    }

    /** Asks the domain's own host, for which an authority must vouch. Only for an act of the user's; see {@link RealmLookup}. */
    public RealmLookup.Found findRealm(String typedDomain) throws IOException {
        return lookup.find(typedDomain, Tls.trusting(lookup.authorities()), options);
    }

    static Profile of(String system, Function<String, @Nullable String> environment, Options options) {
        Function<String, Optional<Path>> variable = name -> Optional.ofNullable(environment.apply(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
        Optional<Path> chosen = variable.apply("PAIRMAIL_HOME");
        if (chosen.isPresent()) {
            return new Profile(chosen.get(), options, Clock.systemUTC());
        }
        Path home = Path.of(System.getProperty("user.home"));
        if (system.startsWith("Windows")) {
            return new Profile(
                    variable.apply("APPDATA").orElse(home).resolve("Pairmail"),
                    variable.apply("LOCALAPPDATA")
                            .orElse(home.resolve("AppData/Local"))
                            .resolve("Pairmail"),
                    options,
                    Clock.systemUTC());
        }
        Path folder = system.startsWith("Mac")
                ? home.resolve("Library/Application Support/Pairmail")
                : variable.apply("XDG_DATA_HOME")
                        .orElse(variable.apply("HOME").orElse(home).resolve(".local/share"))
                        .resolve("pairmail");
        return new Profile(folder, options, Clock.systemUTC());
    }

    /** For what has come by mail, which the system is told. */
    public DecryptedFiles decryptedFiles() {
        return new DecryptedFiles(
                localFolder.resolve("unfinished"), OriginMark.on(System.getProperty("os.name"), clock));
    }

    public Path logFolder() {
        return localFolder.resolve("logs");
    }

    public boolean hasVault() {
        return Files.exists(vaultFile());
    }

    Path vaultFile() {
        return folder.resolve("vault");
    }
}
