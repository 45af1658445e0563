package org.pairmail.engine.vault;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.core.io.SecretHex;
import org.pairmail.credentials.PassphraseStrength;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.InterProcessLock;
import org.pairmail.support.PassphraseLock;

/** The one file that holds a profile's keys and passwords, under its passphrase. */
public final class Vault {
    static final ObjectMapper JSON = new ObjectMapper().addMixIn(Enrolment.class, StoredEnrolmentNames.class);

    /** The module of {@link Enrolment} does without Jackson. */
    private interface StoredEnrolmentNames {
        @JsonProperty("standing")
        MemberStatus memberStatus();
    }

    private static final String PURPOSE = "vault";

    public final Profile profile;
    private volatile PassphraseLock lock;
    private volatile VaultContents contents = VaultContents.fresh();

    private volatile FileTime lastRead = FileTime.fromMillis(0);

    interface Change {
        VaultContents apply(VaultContents current) throws IOException;
    }

    private Vault(Profile profile, PassphraseLock lock) {
        this.profile = profile;
        this.lock = lock;
    }

    /** Nothing is written until there is something to keep. */
    public static Vault create(Profile profile, char[] passphrase) throws IOException {
        PassphraseStrength.check(passphrase);
        return new Vault(profile, PassphraseLock.create(PURPOSE, passphrase));
    }

    /** For made-up data. Nobody can open it again. */
    public static Vault withRandomKey(Profile profile) {
        return new Vault(profile, PassphraseLock.withRandomKey(PURPOSE));
    }

    public static Vault unlock(Profile profile, char[] passphrase) throws IOException {
        return opened(profile, PassphraseLock.of(PURPOSE, Files.readAllBytes(profile.vaultFile()), passphrase));
    }

    static Vault unlockWithKey(Profile profile, String key) throws IOException {
        return opened(profile, PassphraseLock.withKey(PURPOSE, Files.readAllBytes(profile.vaultFile()), key));
    }

    private static Vault opened(Profile profile, PassphraseLock lock) throws IOException {
        Vault vault = new Vault(profile, lock);
        vault.contents = vault.read();
        return vault;
    }

    String exportKey() {
        return lock.exportKey();
    }

    VaultContents contents() {
        return contents;
    }

    /** It is on the disk before anything is sealed under it. */
    public byte[] storeKey() throws IOException {
        if (!profile.hasVault()) {
            update(unchanged -> unchanged);
        }
        return SecretHex.decode(contents.storeKey()).orElseThrow();
    }

    public List<Account> accounts() {
        return contents.accounts();
    }

    /** The name that the address's invitation carried. */
    public Optional<String> invitedName(String address) {
        return Optional.ofNullable(contents.invitedNames().get(address));
    }

    public void saveInvitedName(String address, String name) throws IOException {
        update(current -> current.withInvitedName(address, name));
    }

    /** Takes over what another process has saved. */
    public void rereadIfChanged() throws IOException {
        FileTime saved = profile.hasVault() ? Files.getLastModifiedTime(profile.vaultFile()) : lastRead;
        if (!saved.equals(lastRead)) {
            lastRead = saved;
            fileLock().run(() -> contents = read());
        }
    }

    /** As they are on the disk now, where another process may have changed them. */
    public List<Account> accountsAfresh() throws IOException {
        if (profile.hasVault()) {
            fileLock().run(() -> contents = read());
        }
        return accounts();
    }

    /** It takes the place of the account with the same address. */
    public void save(Account account) throws IOException {
        update(current -> current.withAccount(account));
    }

    /** Of the accounts as they are on the disk now, and nothing else of them. Nothing is written if none changes. */
    public void changeLogins(UnaryOperator<Account.Login> change) throws IOException {
        if (accounts().stream()
                .anyMatch(account -> !change.apply(account.login()).equals(account.login()))) {
            update(current -> current.withAccounts(current.accounts().stream()
                    .map(account -> account.withLogin(change.apply(account.login())))
                    .toList()));
        }
    }

    public void removeAccount(String address) throws IOException {
        update(current -> current.withAccounts(current.accounts().stream()
                .filter(account -> !account.address().equals(address))
                .toList()));
    }

    public void changePassphrase(char[] present, char[] passphrase) throws IOException {
        unlock(profile, present);
        PassphraseStrength.check(passphrase);
        PassphraseLock fresh = PassphraseLock.create(PURPOSE, passphrase);
        fileLock().run(() -> {
            write(read(), fresh);
            lock = fresh;
        });
    }

    /** Applies the change to what is on the disk now, since the app and the command line may both be running. */
    void update(Change change) throws IOException {
        PrivateFiles.createFolder(profile.folder());
        fileLock().run(() -> write(change.apply(profile.hasVault() ? read() : contents), lock));
    }

    private InterProcessLock fileLock() {
        return new InterProcessLock(profile.folder().resolve("vault.lock"));
    }

    private void write(VaultContents changed, PassphraseLock under) throws IOException {
        byte[] json = JSON.writeValueAsBytes(changed);
        PrivateFiles.write(profile.vaultFile(), under.lock(json));
        Arrays.fill(json, (byte) 0);
        contents = changed;
    }

    private VaultContents read() throws IOException {
        return parse(lock.open(Files.readAllBytes(profile.vaultFile())), PURPOSE);
    }

    static VaultContents parse(byte[] json, String what) throws IOException {
        try {
            JsonNode tree = JSON.readTree(json);
            if (!Set.of(1, 2, 3, 4, VaultContents.VERSION)
                    .contains(tree.path("version").asInt())) {
                throw new Failure(
                        ErrorCode.UNSUPPORTED_VERSION, "a newer Pairmail wrote the " + what + "; update Pairmail");
            }
            // Each later version only adds fields.
            return JSON.treeToValue(((ObjectNode) tree).put("version", VaultContents.VERSION), VaultContents.class);
        } catch (JacksonException mightQuoteASecret) {
            throw new Failure(
                    ErrorCode.DAMAGED, "the " + what + " is damaged; restore it from a backup", mightQuoteASecret);
        } finally {
            Arrays.fill(json, (byte) 0);
        }
    }
}
