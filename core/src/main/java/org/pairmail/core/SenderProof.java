package org.pairmail.core;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.pairmail.core.io.Bytes;
import org.pairmail.core.io.Hashing;
import org.pairmail.core.io.Primitives;

/**
 * Says which member of which realm made a guest's envelope. {@link Sealer#provingSenderTo} makes one. What it says is only a claim
 * until {@link #holdsFor} has confirmed it.
 */
public final class SenderProof {
    /** The field of the inner message that carries it. */
    public static final String FIELD = "Pairmail-Sender";

    private static final int VERSION = 1;
    private static final int PERIOD_AT = 1 + Hashing.LENGTH;
    private static final int LENGTH_AT = PERIOD_AT + Integer.BYTES;
    private static final int ADDRESS_AT = LENGTH_AT + Short.BYTES;
    private static final int LINE_LENGTH = 60;
    private static final Pattern WHITE_SPACE = Pattern.compile("[ \\t\\r\\n]+");

    private final byte[] bytes;

    private SenderProof(byte[] bytes) {
        this.bytes = bytes;
    }

    static SenderProof make(MemberKey sender, PeriodKey key, byte[] headerHash, SecureRandom random) {
        byte[] statement = new Bytes()
                .u8(VERSION)
                .add(sender.realm().group.realmId)
                .u32(key.period)
                .lp(sender.address().utf8())
                .toArray();
        byte[] signature =
                sender.realm().group.signatures().sign(key.point, Primitives.join(statement, headerHash), random);
        return new SenderProof(Primitives.join(statement, signature));
    }

    /** Takes the field's value, folded or not. Empty if it is not base64, is too short to name a realm, or is of another version. */
    public static Optional<SenderProof> parse(String value) {
        String text = WHITE_SPACE.matcher(value).replaceAll("");
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
        // The JDK's decoder does not insist on the padding.
        return text.length() % 4 == 0 && bytes.length >= ADDRESS_AT && bytes[0] == VERSION
                ? Optional.of(new SenderProof(bytes))
                : Optional.empty();
    }

    /** The whole field, folded, with its line end. */
    byte[] field() {
        String lines =
                Base64.getMimeEncoder(LINE_LENGTH, "\r\n ".getBytes(US_ASCII)).encodeToString(bytes);
        return (FIELD + ": " + lines + "\r\n").getBytes(US_ASCII);
    }

    /** The {@link Realm#id} of the sender's realm. */
    public String realmId() {
        return HexFormat.of().formatHex(bytes, 1, PERIOD_AT);
    }

    /** The period of the sender's key, as the sender's realm counts them. */
    public long period() {
        return Integer.toUnsignedLong(ByteBuffer.wrap(bytes).getInt(PERIOD_AT));
    }

    /** Empty if what stands there is cut short, or is no canonical address. */
    public Optional<Address> sender() {
        if (statementLength() > bytes.length) {
            return Optional.empty();
        }
        byte[] named = Arrays.copyOfRange(bytes, ADDRESS_AT, statementLength());
        return Address.ifCanonical(new String(named, UTF_8)).filter(address -> Arrays.equals(address.utf8(), named));
    }

    private int statementLength() {
        return ADDRESS_AT + ByteBuffer.wrap(bytes).getChar(LENGTH_AT);
    }

    /**
     * Whether the {@link #sender}, for whom this realm speaks, made that envelope as a guest of another realm. The From line and the
     * age of the keys are the caller's to check, as {@code MailOpener} does.
     */
    public boolean holdsFor(Receipt envelope, Realm pinned) {
        Optional<Address> sender = sender().filter(pinned::speaksFor);
        if (sender.isEmpty()
                || envelope.sender().isPresent()
                || !pinned.id().equals(realmId())
                || pinned.id().equals(envelope.realm().id())) {
            return false;
        }
        byte[] message = Primitives.join(Arrays.copyOf(bytes, statementLength()), envelope.headerHash);
        byte[] signature = Arrays.copyOfRange(bytes, statementLength(), bytes.length);
        return pinned.group.signatures().verify(sender.get().utf8(), period(), message, signature);
    }
}
