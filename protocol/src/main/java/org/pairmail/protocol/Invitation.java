package org.pairmail.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.core.io.SecretHex;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/**
 * All that a new device needs in order to find its key server, trust it, and be let in once. The layout is
 * in docs/kdc-api.md. The three byte strings are in hexadecimal.
 *
 * @param name the person's, to suggest for their account; may be empty
 * @param ofHolder whether the key server is one of a split realm's holders
 * @param further those of other holders, which travel with this one
 */
public record Invitation(
        URI kdc,
        String realmId,
        String tlsPin,
        Address address,
        String secret,
        String name,
        boolean ofHolder,
        List<Invitation> further) {
    public static final int MAX_NAME_LENGTH = 100;

    public static final int SECRET_BYTES = 16;

    private static final String PREFIX = "pairmail:invite/";
    private static final int HASH_BYTES = 32;
    private static final int MAX_ENCODED_LENGTH = 16384;
    private static final int MAX_HOLDERS = 16;
    private static final String OF_SERVER = "1";
    private static final String OF_HOLDER = "2";
    private static final String OF_SEVERAL = "3";
    private static final Pattern START =
            Pattern.compile(PREFIX + "([0-9]+)/([A-Za-z0-9_-]*)", Pattern.CASE_INSENSITIVE);

    private static final Pattern BEFORE_PREFIX = Pattern.compile("(?=" + PREFIX + ")", Pattern.CASE_INSENSITIVE);
    private static final Pattern NAMED = Pattern.compile("\"(.*)\" <[^<>]*>");

    /** What mail and chat programs put into a long line: breaks, quote marks, soft hyphens. */
    private static final Pattern WRAPPING = Pattern.compile("[\\s\\p{Z}\\p{Cf}>]");

    public Invitation {
        name = oneLine(name);
    }

    public Invitation(URI kdc, String realmId, String tlsPin, Address address, String secret) {
        this(kdc, realmId, tlsPin, address, secret, "", false, List.of());
    }

    /** The same, as a holder of a split realm gives it. */
    public Invitation atHolder() {
        return new Invitation(kdc, realmId, tlsPin, address, secret, name, true, further);
    }

    /** One for each key server. */
    public List<Invitation> parts() {
        return Stream.concat(
                        Stream.of(new Invitation(kdc, realmId, tlsPin, address, secret, name, ofHolder, List.of())),
                        further.stream())
                .toList();
    }

    /** Joins those that different holders of one realm have made for one address. */
    public static Invitation together(List<Invitation> invitations) throws Failure {
        List<Invitation> parts =
                invitations.stream().flatMap(each -> each.parts().stream()).toList();
        Invitation first = parts.get(0);
        if (parts.size() == 1) {
            return first;
        }
        if (parts.stream().anyMatch(part -> !part.ofHolder || !part.address.equals(first.address))) {
            throw bad("the text holds more than one invitation; paste only your own");
        }
        if (parts.stream().anyMatch(part -> !part.realmId.equals(first.realmId))) {
            throw bad("the invitations are to different realms, so not all are genuine; tell those who gave them");
        }
        Map<String, Invitation> byPin = new LinkedHashMap<>();
        for (Invitation part : parts) {
            if (!byPin.computeIfAbsent(part.tlsPin, unused -> part.withName(""))
                    .secret
                    .equals(part.secret)) {
                throw bad("two of the invitations are from " + part.kdc + "; give only the newer one");
            }
        }
        if (byPin.size() > MAX_HOLDERS) {
            throw bad("a realm has at most " + MAX_HOLDERS + " holders, and there are more invitations than that");
        }
        String name = parts.stream()
                .map(Invitation::name)
                .filter(each -> !each.isEmpty())
                .findFirst()
                .orElse("");
        return new Invitation(
                first.kdc,
                first.realmId,
                first.tlsPin,
                first.address,
                first.secret,
                name,
                true,
                byPin.values().stream().skip(1).toList());
    }

    /** Without what could steer a terminal, start a header, or reorder the text beside it. */
    static String oneLine(String name) {
        String line = name.replaceAll("[\\u202a-\\u202e\\u2066-\\u2069]", "")
                .replaceAll("[\\p{Cc}\\p{Z}]+", " ")
                .strip();
        return line.length() > MAX_NAME_LENGTH ? "" : line;
    }

    /** A name of more than {@link #MAX_NAME_LENGTH} characters is left out. */
    public Invitation withName(String other) {
        return new Invitation(kdc, realmId, tlsPin, address, secret, other, ofHolder, further);
    }

    /** One word that no shell treats specially. */
    public String toLine() {
        // The name is written as in a mail header, which release 0.1.0 reads too.
        byte[] owner = (name.isEmpty()
                        ? address.toString()
                        : "\"" + name.replaceAll("[\"\\\\]", "\\\\$0") + "\" <" + address + ">")
                .getBytes(UTF_8);

        ByteBuffer bytes = ByteBuffer.allocate(MAX_ENCODED_LENGTH);
        putCounted(bytes, kdc.toASCIIString().getBytes(US_ASCII))
                .put(HexFormat.of().parseHex(realmId + tlsPin));
        putCounted(bytes, owner).put(SecretHex.decode(secret).orElseThrow());
        if (!further.isEmpty()) {
            bytes.put((byte) further.size());
        }
        for (Invitation part : further) {
            putCounted(bytes, part.kdc.toASCIIString().getBytes(US_ASCII))
                    .put(HexFormat.of().parseHex(part.tlsPin))
                    .put(SecretHex.decode(part.secret).orElseThrow());
        }
        bytes.putInt(checksumSoFar(bytes));
        String version = !further.isEmpty() ? OF_SEVERAL : ofHolder ? OF_HOLDER : OF_SERVER;
        return PREFIX + version + "/" + Tokens.base64(Arrays.copyOf(bytes.array(), bytes.position()));
    }

    private static ByteBuffer putCounted(ByteBuffer bytes, byte[] field) {
        return bytes.putShort((short) field.length).put(field);
    }

    /**
     * Finds the invitation in pasted text, whatever stands around it and however it was wrapped. Those of several holders
     * come back as one.
     */
    public static Invitation parse(String pasted) throws Failure {
        List<Invitation> all = new ArrayList<>();
        for (String piece : BEFORE_PREFIX.split(unwrapped(pasted), -1)) {
            Matcher found = START.matcher(piece);
            if (found.lookingAt()) {
                all.add(decode(found.group(1), found.group(2)));
            }
        }
        if (all.isEmpty()) {
            throw bad("this is not an invitation, which begins with " + PREFIX + "; ask your administrator for one");
        }
        return together(all);
    }

    static String unwrapped(String pasted) {
        return WRAPPING.matcher(pasted).replaceAll("");
    }

    private static Invitation decode(String version, String encoded) throws Failure {
        if (!List.of(OF_SERVER, OF_HOLDER, OF_SEVERAL).contains(version)) {
            throw new Failure(
                    ErrorCode.UNSUPPORTED_VERSION, "the invitation is from a newer Pairmail; update Pairmail");
        }
        // Words after the invitation have run into it, but its fields say where it ends.
        int length = Math.min(encoded.length(), MAX_ENCODED_LENGTH);
        try {
            return decode(
                    version,
                    ByteBuffer.wrap(Base64.getUrlDecoder()
                            .decode(encoded.substring(0, length % 4 == 1 ? length - 1 : length))));
        } catch (BufferUnderflowException | PairmailException e) {
            throw incomplete();
        }
    }

    private record Server(String url, String pin, String secret) {}

    private static Invitation decode(String version, ByteBuffer bytes) throws Failure, PairmailException {
        String url = new String(take(bytes, bytes.getChar()), US_ASCII);
        String realmId = takeHash(bytes);
        String tlsPin = takeHash(bytes);
        String owner = new String(take(bytes, bytes.getChar()), UTF_8);
        List<Server> servers = new ArrayList<>(List.of(new Server(url, tlsPin, takeSecret(bytes))));
        for (int more = version.equals(OF_SEVERAL) ? bytes.get() : 0; more > 0; more--) {
            servers.add(
                    new Server(new String(take(bytes, bytes.getChar()), US_ASCII), takeHash(bytes), takeSecret(bytes)));
        }
        if (checksumSoFar(bytes) != bytes.getInt()) {
            throw incomplete();
        }
        List<Invitation> parts = new ArrayList<>();
        for (Server server : servers) {
            parts.add(new Invitation(
                    ServerUrl.parse(server.url),
                    realmId,
                    server.pin,
                    Address.parse(owner),
                    server.secret,
                    nameIn(owner),
                    !version.equals(OF_SERVER),
                    List.of()));
        }
        return together(parts);
    }

    private static String takeHash(ByteBuffer bytes) {
        return HexFormat.of().formatHex(take(bytes, HASH_BYTES));
    }

    private static String takeSecret(ByteBuffer bytes) {
        return SecretHex.encode(take(bytes, SECRET_BYTES));
    }

    private static String nameIn(String mailbox) {
        Matcher named = NAMED.matcher(mailbox);
        return named.matches() ? named.group(1).replaceAll("\\\\(.)", "$1") : "";
    }

    private static byte[] take(ByteBuffer bytes, int length) {
        byte[] field = new byte[length];
        bytes.get(field);
        return field;
    }

    private static int checksumSoFar(ByteBuffer bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes.slice(0, bytes.position()));
        return (int) crc.getValue();
    }

    private static Failure incomplete() {
        return bad("the invitation is cut short or mistyped; copy the whole of it again");
    }

    private static Failure bad(String message) {
        return new Failure(ErrorCode.BAD_INVITATION, message);
    }

    @Override
    public String toString() {
        return "Invitation[" + address + ", hidden]";
    }
}
