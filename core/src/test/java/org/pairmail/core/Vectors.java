package org.pairmail.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;

/** The test vectors, and short ways to seal and open with their keys. */
public final class Vectors {
    public static final Path ROOT = Path.of("src/test/resources/vectors");
    static final Options WEAK = Options.defaults().allowingWeakCurves();

    /** JPBC joins in when its jars have been named. */
    public static final List<Engine> ENGINES =
            System.getenv("JPBC_JARS") == null ? List.of(Engine.BUILTIN) : List.of(Engine.values());

    /** A day in period 693, to which the vectors' keys belong. */
    static final Clock CLOCK = Clock.fixed(Instant.parse("2026-12-10T12:00:00Z"), ZoneOffset.UTC);

    private Vectors() {}

    public static JsonNode json(Path file) throws IOException {
        return new ObjectMapper().readTree(file.toFile());
    }

    public static byte[] hex(JsonNode value) {
        return HexFormat.of().parseHex(value.asText());
    }

    static Path small(String name) {
        return ROOT.resolve("envelope/a512").resolve(name);
    }

    static MemberKey key(String name) throws IOException {
        return MemberKey.read(small(name + ".key"), WEAK);
    }

    static byte[] plaintext(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (i % 251);
        }
        return bytes;
    }

    static byte[] seal(Sealer sealer, byte[] plaintext, Collection<Address> recipients) throws IOException {
        var out = new ByteArrayOutputStream();
        sealer.withClock(CLOCK).seal(new ByteArrayInputStream(plaintext), out, recipients);
        return out.toByteArray();
    }

    static byte[] open(MemberKey key, byte[] envelope) throws IOException {
        var out = new ByteArrayOutputStream();
        Opener.with(key).open(new ByteArrayInputStream(envelope), out);
        return out.toByteArray();
    }

    static PairmailException refusal(org.assertj.core.api.ThrowableAssert.ThrowingCallable action) {
        PairmailException refusal = catchThrowableOfType(PairmailException.class, action);
        assertThat(refusal).as("a refusal").isNotNull();
        return refusal;
    }
}
