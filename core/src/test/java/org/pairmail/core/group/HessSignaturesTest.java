package org.pairmail.core.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.pairmail.core.Engine;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Options;
import org.pairmail.core.Vectors;
import org.pairmail.core.io.Bytes;
import org.pairmail.core.io.Primitives;
import org.pairmail.core.pairing.CurveParameters;
import org.pairmail.core.pairing.G1;
import org.pairmail.core.pairing.Pairing;
import org.pairmail.core.pairing.Scalar;
import org.pairmail.core.pairing.builtin.BuiltinPairing;
import org.pairmail.core.pairing.jpbc.JpbcPairing;

class HessSignaturesTest {
    private static final Path VECTORS = Vectors.ROOT.resolve("sender-proof");
    private static final byte[] PAT = "pat@partner.test".getBytes(US_ASCII);
    private static final byte[] MESSAGE = {1, 2, 3};
    private static final CurveParameters CURVE = CurveParameters.A512;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final SecureRandom STUCK = new SecureRandom() {
        private static final long serialVersionUID = 1;

        @Override
        public void nextBytes(byte[] bytes) {
            Arrays.fill(bytes, (byte) 0);
        }
    };

    private final Pairing pairing = new BuiltinPairing(CURVE);
    private final Scalar master = Scalar.ofPublic(CURVE, BigInteger.valueOf(123_456_789));
    private final RealmGroup group =
            new RealmGroup(pairing, RealmGroup.generatorOf(pairing).times(master), 7);
    private final HessSignatures signatures = group.signatures();
    private final G1 key = group.publicKey(PAT, 5).times(master);

    static List<Engine> engines() {
        return Vectors.ENGINES;
    }

    @ParameterizedTest
    @MethodSource("engines")
    void theVectorsStepsGiveItsProof(Engine engine) throws Exception {
        CurveParameters curve = CurveParameters.of(new BigInteger(field("q")), new BigInteger(field("r")));
        Pairing chosen = engine == Engine.JPBC ? new JpbcPairing(curve) : new BuiltinPairing(curve);
        RealmGroup partner = new RealmGroup(chosen, chosen.decode(HexFormat.of().parseHex(field("master-public"))), 7);
        JsonNode steps = Vectors.json(VECTORS.resolve("cases.json")).at("/steps/good");
        byte[] statement =
                new Bytes().u8(1).add(partner.realmId).u32(2972).lp(PAT).toArray();
        byte[] message = Primitives.join(statement, Vectors.hex(steps.get("headerSha256")));

        byte[] signature = partner.signatures()
                .signWith(
                        Scalar.ofPublic(curve, new BigInteger(steps.get("k").asText())),
                        chosen.decode(HexFormat.of().parseHex(field("key 2972"))),
                        message);

        assertThat(Primitives.join(statement, signature)).isEqualTo(goodProof());
        assertThat(partner.signatures().verify(PAT, 2972, message, signature)).isTrue();
    }

    @Test
    void aSignatureHoldsForItsOwnSignerPeriodMessageAlone() {
        byte[] signature = signatures.sign(key, MESSAGE, RANDOM);

        assertThat(signatures.verify(PAT, 5, MESSAGE, signature)).isTrue();
        assertThat(signatures.verify(PAT, 6, MESSAGE, signature)).isFalse();
        assertThat(signatures.verify("sam@partner.test".getBytes(US_ASCII), 5, MESSAGE, signature))
                .isFalse();
        assertThat(signatures.verify(PAT, 5, new byte[] {1, 2}, signature)).isFalse();
    }

    @Test
    void noByteOfASignatureCanChange() {
        byte[] signature = signatures.sign(key, MESSAGE, RANDOM);
        for (int i = 0; i < signature.length; i++) {
            byte[] changed = signature.clone();
            changed[i] ^= 1;
            assertThat(signatures.verify(PAT, 5, MESSAGE, changed))
                    .as("byte %d", i)
                    .isFalse();
        }
    }

    @Test
    void thePointAtInfinityIsRefused() {
        assertThat(signatures.verify(PAT, 5, MESSAGE, new byte[32 + 2 * CURVE.fieldBytes()]))
                .isFalse();
    }

    @Test
    void theNonceTakesFreshBytes() throws Exception {
        assertThat(commitmentOf(key, MESSAGE, RANDOM)).isNotEqualTo(commitmentOf(key, MESSAGE, RANDOM));
    }

    @Test
    void aStuckGeneratorRepeatsNoNonceForAnotherMessageOrKey() throws Exception {
        assertThat(commitmentOf(key, MESSAGE, STUCK))
                .isEqualTo(commitmentOf(key, MESSAGE, STUCK))
                .isNotEqualTo(commitmentOf(key, new byte[] {1, 2, 4}, STUCK))
                .isNotEqualTo(commitmentOf(key.plus(key), MESSAGE, STUCK));
    }

    /** {@code k·B = W - c·S}. */
    private byte[] commitmentOf(G1 signer, byte[] message, SecureRandom random) throws Exception {
        byte[] signature = signatures.sign(signer, message, random);
        Scalar c = Scalar.ofPublic(CURVE, new BigInteger(1, signature, 0, 32));
        return pairing.decode(Arrays.copyOfRange(signature, 32, signature.length))
                .plus(signer.times(c).negated())
                .encode();
    }

    private static String field(String name) throws IOException {
        return Files.readAllLines(VECTORS.resolve("pat.key")).stream()
                .filter(line -> line.startsWith(name + " "))
                .findFirst()
                .orElseThrow()
                .substring(name.length() + 1);
    }

    private static byte[] goodProof() throws IOException {
        ByteArrayOutputStream mail = new ByteArrayOutputStream();
        try (InputStream envelope = Files.newInputStream(VECTORS.resolve("good.pairmail"))) {
            Opener.with(MemberKey.read(
                            VECTORS.resolve("bob.key"), Options.defaults().allowingWeakCurves()))
                    .open(envelope, mail);
        }
        String firstField = mail.toString(ISO_8859_1).split("\r\n(?![ \t])", 2)[0];
        return Base64.getMimeDecoder().decode(firstField.substring("Pairmail-Sender:".length()));
    }
}
