package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.pairmail.core.Engine;

/** The vectors of sender proofs, through {@code pairmail show}. */
class SenderProofVectorsTest {
    private static final Path VECTORS =
            Path.of(System.getProperty("pairmail.root"), "core/src/test/resources/vectors/sender-proof");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String PINNED = "show --key bob.key --realm partner.realm ";

    private final Cli cli = new Cli(VECTORS);

    static Stream<Engine> engines() {
        return System.getenv("JPBC_JARS") == null ? Stream.of(Engine.BUILTIN) : Stream.of(Engine.values());
    }

    @ParameterizedTest
    @MethodSource("engines")
    void everyVectorGivesItsResult(Engine engine) throws IOException {
        Map<String, String> expected = new LinkedHashMap<>();
        JSON.readTree(VECTORS.resolve("cases.json").toFile())
                .get("cases")
                .forEach(each -> expected.put(
                        each.get("file").asText(), each.get("sender").asText()));

        Map<String, String> found = new LinkedHashMap<>();
        String lines =
                cli.inThisProcess(PINNED + "--json --engine " + engine + " " + String.join(" ", expected.keySet()));
        for (String line : lines.lines().toList()) {
            JsonNode mail = JSON.readTree(line);
            found.put(
                    Path.of(mail.get("file").asText()).getFileName().toString(),
                    mail.get("sender").asText());
        }

        assertThat(found).hasSize(19).isEqualTo(expected);
    }

    @Test
    void theOrganisationIsNamed() throws IOException {
        assertThat(cli.inThisProcess(PINNED + "good.pairmail"))
                .startsWith(
                        "Status: verified-external: it was sealed by pat@partner.test, for whom the organisation partner.test vouches")
                .contains("Sender's key: period 2972 (");
        assertThat(JSON.readTree(cli.inThisProcess(PINNED + "--json good.pairmail"))
                        .get("organisation")
                        .asText())
                .isEqualTo("partner.test");
    }

    @Test
    void withoutThePinItIsFromAGuest() {
        assertThat(cli.inThisProcess("show --key bob.key good.pairmail"))
                .startsWith("Status: guest: ")
                .contains("not pinned");
    }

    @Test
    void aRealmFileCannotClaimTheReadersOwnDomain(@TempDir Path folder) throws Exception {
        Path reader = Files.writeString(
                folder.resolve("bob.key"),
                Files.readString(VECTORS.resolve("bob.key"))
                        .replace("domain example.test", "domain example.test\ndomain partner.test"));

        assertThat(cli.inThisProcess("show --key " + reader + " --realm partner.realm good.pairmail"))
                .startsWith("Status: guest: ");
    }

    @Test
    void aRealmFileWithoutADomainIsRefused(@TempDir Path folder) throws Exception {
        Path realm = Files.writeString(
                folder.resolve("any.realm"),
                Files.readString(VECTORS.resolve("partner.realm")).replace("domain partner.test", ""));

        assertThat(new Cli(folder)
                        .run("show --realm", realm, VECTORS.resolve("good.pairmail"))
                        .failsWith("bad-realm"))
                .contains("names no domain");
    }
}
