package org.pairmail.support;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.text.Normalizer;
import java.util.Arrays;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;
import org.pairmail.core.io.Primitives;
import org.pairmail.core.io.SecretHex;

/**
 * Keeps bytes under a passphrase, with Argon2id and AES-256-GCM. The layout is in docs/storage.md.
 *
 * <p>An instance holds the derived key, so that saving again needs neither the passphrase nor its cost.
 */
public final class PassphraseLock {
    private static final int MIN_PASSPHRASE_LENGTH = 8;

    private static final byte[] MAGIC = "PMLOCKED".getBytes(US_ASCII);
    private static final int VERSION = 1;
    private static final int SALT_BYTES = 16;

    private static final int PREFIX_BYTES = MAGIC.length + 1 + 4 + 1 + 1 + SALT_BYTES;

    // The second recommendation of RFC 9106.
    private static final int MEMORY_KIB = 64 << 10;
    private static final int PASSES = 3;
    private static final int LANES = 4;

    /** A damaged file must not ask for all memory, or for hours. */
    private static final int MAX_MEMORY_KIB = 1 << 20;

    private static final int MAX_PASSES = 16;

    private final String purpose;
    private final byte[] prefix;
    private final byte[] key;

    private PassphraseLock(String purpose, byte[] prefix, byte[] key) {
        this.purpose = purpose;
        this.prefix = prefix;
        this.key = key;
    }

    private static PassphraseLock derive(String purpose, byte[] prefix, char[] passphrase) throws Failure {
        ByteBuffer fields = ByteBuffer.wrap(prefix).position(MAGIC.length + 1);
        int memory = fields.getInt();
        int passes = fields.get();
        int lanes = fields.get();
        if (lanes < 1 || memory < 8 * lanes || memory > MAX_MEMORY_KIB || passes < 1 || passes > MAX_PASSES) {
            throw damaged(purpose);
        }
        Argon2BytesGenerator argon2 = new Argon2BytesGenerator();
        argon2.init(new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withVersion(Argon2Parameters.ARGON2_VERSION_13)
                .withMemoryAsKB(memory)
                .withIterations(passes)
                .withParallelism(lanes)
                .withSalt(Arrays.copyOfRange(prefix, fields.position(), PREFIX_BYTES))
                .build());
        byte[] typed = normalised(passphrase).getBytes(UTF_8);
        byte[] derived = new byte[32];
        argon2.generateBytes(typed, derived);
        Arrays.fill(typed, (byte) 0);
        return new PassphraseLock(purpose, prefix, derived);
    }

    /** Opens what the passphrase opens, until that is changed. */
    public String exportKey() {
        return SecretHex.encode(key);
    }

    /** Takes what {@link #exportKey} gave. */
    public static PassphraseLock withKey(String purpose, byte[] locked, String exportedKey) throws Failure {
        checkShape(purpose, locked);
        return new PassphraseLock(
                purpose,
                Arrays.copyOf(locked, PREFIX_BYTES),
                SecretHex.decode(exportedKey)
                        .filter(bytes -> bytes.length == 32)
                        .orElseThrow(() -> damaged(purpose)));
    }

    /** {@code purpose} names the file in messages, and is authenticated: one kind cannot pose as another. */
    public static PassphraseLock create(String purpose, char[] passphrase) throws Failure {
        checkNew(passphrase);

        return derive(purpose, newPrefix(MEMORY_KIB), passphrase);
    }

    /** For made-up data. It costs nothing, and no passphrase opens it. */
    public static PassphraseLock withRandomKey(String purpose) {
        return new PassphraseLock(purpose, newPrefix(MEMORY_KIB), Primitives.random(32));
    }

    /** Has Argon2id compiled, which otherwise takes about as long as running it. */
    public static void warmUp() throws Failure {
        derive("", newPrefix(MEMORY_KIB / 4), new char[0]);
    }

    private static byte[] newPrefix(int memoryKib) {
        return ByteBuffer.allocate(PREFIX_BYTES)
                .put(MAGIC)
                .put((byte) VERSION)
                .putInt(memoryKib)
                .put((byte) PASSES)
                .put((byte) LANES)
                .put(Primitives.random(SALT_BYTES))
                .array();
    }

    /** Keyboards differ in how they compose an accented letter, and editors and shells add spaces. */
    private static String normalised(char[] passphrase) {
        return Normalizer.normalize(CharBuffer.wrap(passphrase), Normalizer.Form.NFC)
                .strip();
    }

    public static void checkNew(char[] passphrase) throws Failure {
        if (normalised(passphrase).codePoints().count() < MIN_PASSPHRASE_LENGTH) {
            throw new Failure(
                    ErrorCode.WEAK_PASSPHRASE,
                    "a passphrase needs at least " + MIN_PASSPHRASE_LENGTH + " characters; several words are best");
        }
    }

    /** Derives the key of an existing file. Whether the passphrase is right shows in {@link #open}. */
    public static PassphraseLock of(String purpose, byte[] locked, char[] passphrase) throws Failure {
        checkShape(purpose, locked);
        return derive(purpose, Arrays.copyOf(locked, PREFIX_BYTES), passphrase);
    }

    public byte[] lock(byte[] secret) {
        return Primitives.join(prefix, Primitives.encrypt(key, secret, associated(prefix)));
    }

    public byte[] open(byte[] locked) throws Failure {
        checkShape(purpose, locked);
        return Primitives.decrypt(key, Arrays.copyOfRange(locked, PREFIX_BYTES, locked.length), associated(locked))
                .orElseThrow(() -> new Failure(
                        ErrorCode.WRONG_PASSPHRASE,
                        "that passphrase does not open the " + purpose + " (or the file was altered)"));
    }

    private byte[] associated(byte[] startsWithPrefix) {
        return Primitives.join(Arrays.copyOf(startsWithPrefix, PREFIX_BYTES), purpose.getBytes(UTF_8));
    }

    private static void checkShape(String purpose, byte[] locked) throws Failure {
        if (locked.length <= MAGIC.length || !Arrays.equals(locked, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw damaged(purpose);
        }
        if (locked[MAGIC.length] != VERSION) {
            throw new Failure(
                    ErrorCode.UNSUPPORTED_VERSION, "a newer Pairmail wrote the " + purpose + "; update Pairmail");
        }
        if (locked.length < PREFIX_BYTES + Primitives.NONCE_BYTES + Primitives.GCM_TAG_BYTES) {
            throw damaged(purpose);
        }
    }

    private static Failure damaged(String purpose) {
        return new Failure(ErrorCode.DAMAGED, "the " + purpose + " is damaged; restore it from a backup");
    }
}
