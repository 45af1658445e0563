package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.Address;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.DeviceService;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.Refusal;
import org.pairmail.kdc.RequestGuard;
import org.pairmail.kdc.scim.ScimApi;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;
import org.pairmail.support.Tokens;

/**
 * The database of schema 6. Ann was in the group sales@ from the first period, and Bob from the second, in which Sue was
 * deactivated and Del deleted. A device's credential is the hash of its person's name.
 */
class ScimFormatsIT extends StoredKeyServer {
    private static final String SOURCE = "192.0.2.1";

    private ScimApi api(Kdc kdc) throws IOException {
        return new ScimApi(kdc, Files.readString(folder.resolve("token.txt")).strip(), SOURCE, "");
    }

    private void setActive(Kdc kdc, String name, boolean active) throws IOException {
        String id = api(kdc).answer("GET", "/Users", Map.of("filter", "userName sw " + name), new byte[0])
                .body()
                .orElseThrow()
                .findValue("id")
                .asText();
        String patch = "{\"Operations\": [{\"op\": \"replace\", \"value\": {\"active\": " + active + "}}]}";
        assertThat(api(kdc).answer("PATCH", "/Users/" + id, Map.of(), patch.getBytes(UTF_8))
                        .status())
                .isEqualTo(200);
    }

    /** For how many periods before the present one the person gets the group's keys, or why not. */
    private String reachOf(Kdc kdc, String name) throws IOException {
        long present = kdc.realm().periodAt(then.now);
        try {
            return new DeviceService(kdc, new RequestGuard(kdc))
                    .of(SOURCE, Tokens.hash(name), 0).holdings().stream()
                            .filter(held -> held.address().startsWith("sales@"))
                            .map(held -> Long.toString(present - held.firstPeriod()))
                            .findFirst()
                            .orElse("none");
        } catch (Refusal refusal) {
            return refusal.kind.code();
        }
    }

    @Test
    void aRestoredServerDecidesAsTheStoredOne() throws Exception {
        copy("kdc-schema-6");
        try (Kdc stored = open("kdc");
                Kdc restored = restored()) {
            catchUp(restored);
            for (Kdc kdc : List.of(stored, restored)) {
                assertThat(List.of("ann", "bob", "sue", "del"))
                        .map(name -> reachOf(kdc, name))
                        .containsExactly("1", "0", "suspended", "suspended");
                assertThat(Administration.local(kdc).scim().state().deleted()).containsExactly("del@example.test");
                setActive(kdc, "sue", true);
                assertThat(reachOf(kdc, "sue")).isEqualTo("none");
                assertThat(kdc.database.read(Transaction::checkRows)).isZero();
            }
        }
    }

    @Test
    void catchingUpKeepsWhatWasTakenAway() throws Exception {
        copy("kdc-schema-6");
        try (Kdc old = open("kdc");
                Kdc kdc = restored()) {
            setActive(old, "bob", false);
            Administration.local(old).revocations().setSuspended(Address.parse("sue@example.test"), true);
            Administration.local(old).scim().revokeToken();
            assertThatThrownBy(() -> setActive(kdc, "sue", true)).hasMessageContaining("restored");

            catchUp(kdc);

            assertThatThrownBy(() -> setActive(kdc, "sue", true)).hasMessageContaining("revoked");
            Files.writeString(
                    folder.resolve("token.txt"),
                    Administration.local(kdc).scim().newToken());
            setActive(kdc, "sue", true);
            assertThat(List.of("bob", "sue")).map(name -> reachOf(kdc, name)).containsOnly("suspended");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE holders_since SET first_period = 0", "DELETE FROM holders_since"})
    void alteringTheDatabaseGivesNoOldMail(String statement) throws Exception {
        copy("kdc-schema-6");
        Jdbi.create("jdbc:sqlite:" + folder.resolve("kdc/kdc.db")).useHandle(handle -> handle.execute(statement));

        try (Kdc kdc = open("kdc")) {
            assertThat(reachOf(kdc, "bob")).isEqualTo("none");
        }
    }

    @Test
    void anUpgradedHolderPublishesADeactivation() throws Exception {
        copy("kdc-schema-5");
        try (Kdc kdc = open("kdc")) {
            Files.writeString(
                    folder.resolve("token.txt"),
                    Administration.local(kdc).scim().newToken());
            api(kdc).answer("POST", "/Users", Map.of(), "{\"userName\": \"ann@example.test\"}".getBytes(UTF_8));

            setActive(kdc, "ann", false);

            assertThat(Administration.local(kdc).withdrawals().all())
                    .anyMatch(entry ->
                            entry.own() && entry.withdrawal().toLine().matches("suspend [0-9]+ ann@example.test"));
        }
    }

    @Test
    void theTokenCannotFillAHoldersList() throws Exception {
        copy("kdc-schema-5");
        try (Kdc kdc = open("kdc")) {
            Files.writeString(
                    folder.resolve("token.txt"),
                    Administration.local(kdc).scim().newToken());
            List<Withdrawal> half = IntStream.range(0, 50_000)
                    .mapToObj(i -> new Withdrawal(Withdrawal.Kind.SUSPEND, 1, i + "@example.test", "", List.of()))
                    .toList();
            kdc.database.change(transaction -> transaction.withdrawals.put(
                    transaction.withdrawals.of(kdc.tlsPin()).withEntries(1, half)));
            byte[] user = "{\"userName\": \"new@example.test\", \"active\": false}".getBytes(UTF_8);

            assertThat(api(kdc).answer("POST", "/Users", Map.of(), user).toString())
                    .contains("409", "too long for SCIM");
        }
    }

    @Test
    void aHolderPublishesRemovalsUntilTheMembersAreBack() throws Exception {
        copy("kdc-schema-5");
        try (Kdc kdc = open("kdc")) {
            Files.writeString(
                    folder.resolve("token.txt"),
                    Administration.local(kdc).scim().newToken());
            String members = "{'value': '" + send(kdc, "POST", "/Users", "{'userName': 'one@example.test'}")
                    + "'}, {'value': '" + send(kdc, "POST", "/Users", "{'userName': 'two@example.test'}") + "'}";
            String group = "{'displayName': 'crew@example.test', 'members': [ALL]}";
            String path = "/Groups/" + send(kdc, "POST", "/Groups", group.replace("ALL", members));

            send(kdc, "PUT", path, group.replace("ALL", ""));
            assertThat(removedFromCrew(kdc)).containsExactlyInAnyOrder("one@example.test", "two@example.test");

            send(kdc, "PUT", path, group.replace("ALL", members));
            assertThat(removedFromCrew(kdc)).isEmpty();
        }
    }

    /** Returns the resource's id. */
    private String send(Kdc kdc, String method, String path, String body) throws IOException {
        ScimApi.Reply reply =
                api(kdc).answer(method, path, Map.of(), body.replace('\'', '"').getBytes(UTF_8));
        assertThat(reply.status()).isIn(200, 201);
        return reply.body().orElseThrow().path("id").asText();
    }

    private static List<String> removedFromCrew(Kdc kdc) throws IOException {
        return kdc.database.read(transaction -> transaction.withdrawals.about("crew@example.test").stream()
                .map(applied -> applied.withdrawal().subject())
                .toList());
    }
}
