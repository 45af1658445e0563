package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.core.io.PrivateFiles;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** Key servers and their commands as processes of their own. */
class KdcProcessesIT {
    @TempDir
    Path folder;

    private Cli admin;
    private final List<Process> servers = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @BeforeEach
    void prepare() {
        admin = new Cli(folder);
    }

    @AfterEach
    void stop() throws InterruptedException {
        threads.shutdownNow();
        for (Process server : servers) {
            server.destroyForcibly().waitFor();
        }
    }

    private void init(String options) throws Exception {
        Files.writeString(folder.resolve("passphrase"), Cli.PASSPHRASE);
        admin.inThisProcess("kdc init --dir a --domain example.test --passphrase-file passphrase " + options);
        CheapLock.relockKeyServer(folder.resolve("a"));
    }

    private URI serve(String name) throws Exception {
        Process process = admin.command("kdc serve --port 0 --json --dir " + name)
                .redirectErrorStream(true)
                .start();
        servers.add(process);
        return URI.create(new ObjectMapper()
                .readTree(process.inputReader(UTF_8).readLine())
                .get("listening")
                .asText());
    }

    private List<JsonNode> json(String words) throws Exception {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(admin.inThisProcess(words + " --json"))
                .readAll();
    }

    private List<URI> twoServersOnPostgres() throws Exception {
        init("--database " + Postgres.newDatabase());
        Files.createDirectory(folder.resolve("b"));
        for (File file : folder.resolve("a").toFile().listFiles()) {
            Files.copy(file.toPath(), folder.resolve("b").resolve(file.getName()));
        }
        return List.of(serve("a"), serve("b"));
    }

    private static int enrol(URI server, String secret, String credential) throws IOException {
        return KeyServer.raw(server, "POST", "/v1/enrol", credential, Map.of("invitation", secret))
                .status();
    }

    @Test
    void fiftySimultaneousUsesOfOneInvitationOnTwoServersEnrolOneDevice() throws Exception {
        List<URI> urls = twoServersOnPostgres();
        String secret = Invitation.parse(admin.inThisProcess("kdc invite --dir a ann@example.test"))
                .secret();
        CyclicBarrier together = new CyclicBarrier(50);

        List<Future<Integer>> statuses = threads.invokeAll(IntStream.range(0, 50)
                .<Callable<Integer>>mapToObj(i -> () -> {
                    together.await();
                    return enrol(urls.get(i % 2), secret, Tokens.random(32));
                })
                .toList());

        assertThat(statuses).extracting(Future::get).containsOnly(200, 403).containsOnlyOnce(200);
        assertThat(json("kdc devices --dir b")).hasSize(1);
        assertThat(json("kdc audit export --dir b"))
                .filteredOn(entry -> entry.get("action").asText().equals("refuse"))
                .hasSize(49);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerKilledDuringEnrolmentsLosesNothingThatItAcknowledged(boolean postgres) throws Exception {
        if (!postgres) {
            init("");
        }
        List<URI> urls = postgres ? twoServersOnPostgres() : List.of(serve("a"), serve("a"));
        Files.write(
                folder.resolve("staff"),
                IntStream.range(0, 60).mapToObj(i -> "p" + i + "@example.test").toList());
        Queue<String> waiting = new ConcurrentLinkedQueue<>(
                admin.inThisProcess("kdc invite --dir a --csv staff").lines().toList());
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        Queue<Invitation> unanswered = new ConcurrentLinkedQueue<>();

        for (Future<Boolean> client : threads.invokeAll(Collections.<Callable<Boolean>>nCopies(8, () -> {
            for (String line = waiting.poll(); line != null; line = waiting.poll()) {
                Invitation invitation = Invitation.parse(line);
                try {
                    assertThat(enrol(urls.get(0), invitation.secret(), Tokens.hash(invitation.secret())))
                            .isEqualTo(200);
                    acknowledged.add(invitation.address().toString());
                } catch (Failure cut) {
                    unanswered.add(invitation);
                }
                if (acknowledged.size() >= 20) {
                    servers.get(0).destroyForcibly();
                }
            }
            return true;
        }))) {
            client.get();
        }

        assertThat(unanswered).isNotEmpty();
        assertThat(json("kdc devices --dir a"))
                .extracting(device -> device.get("address").asText())
                .containsAll(acknowledged);
        assertThat(json("kdc audit export --dir a"))
                .filteredOn(entry -> entry.get("action").asText().equals("key"))
                .extracting(entry -> entry.get("address").asText())
                .containsAll(acknowledged);
        for (Invitation invitation : unanswered) {
            assertThat(enrol(urls.get(1), invitation.secret(), Tokens.hash(invitation.secret())))
                    .isEqualTo(200);
        }
        assertThat(json("kdc people --dir a"))
                .hasSize(60)
                .allMatch(person -> person.get("devices").asInt() == 1);
        admin.inThisProcess("kdc audit verify --dir a");

        servers.get(1).toHandle().destroy();
        assertThat(servers.get(1).inputReader(UTF_8).lines()).containsExactly("Stopped.");
    }

    @Test
    void enoughSoundSharesRestoreAccessToOldMail() throws Exception {
        init("");
        byte[] sealed = admin.pipe("old mail".getBytes(UTF_8), "seal --realm a/realm.txt --to ann@example.test")
                .succeeds()
                .out();
        admin.with("PAIRMAIL_KDC_NEW_PASSPHRASE", "battery staple")
                .run("kdc passphrase --dir a")
                .succeeds();
        admin.run("kdc backup --dir a -o saved").failsWith("wrong-passphrase");
        admin.with("PAIRMAIL_KDC_PASSPHRASE", "battery staple")
                .run("kdc backup --dir a -o saved --threshold 2 --shares 4")
                .succeeds();
        Disk.copy(folder.resolve("saved"), folder.resolve("a/backup"));
        assertThat(admin.run("kdc serve --dir a --port 0").failsWith("shares-left"))
                .contains("backup has enough shares");
        PrivateFiles.deleteFolder(folder.resolve("a"));
        Path third = folder.resolve("saved/share-3.txt");
        Files.writeString(third, Files.readString(third).replace("\nshare ", "\nshare 00"));
        String restore = "kdc restore --dir b --from saved ";

        assertThat(admin.run(restore + "saved/share-1.txt saved/share-1.txt").failsWith("too-few-shares"))
                .contains("needs 2 different shares, and has 1");
        assertThat(admin.run(restore + "saved/share-1.txt saved/share-3.txt").failsWith("damaged"))
                .contains("share-3.txt", "checksum");
        assertThat(folder.resolve("b")).doesNotExist();
        admin.run(restore + "saved/share-4.txt saved/share-3.txt saved/share-2.txt")
                .succeeds();

        String issue = "kdc issue --dir b ann@example.test -o ann.key --since 2020-01-01";
        String waiting = admin.run(issue).failsWith("not-caught-up");
        admin.inThisProcess("kdc catch-up --dir b " + waiting.substring(waiting.indexOf("--nobody-lost-access-since")));
        admin.run(issue).succeeds();
        assertThat(admin.pipe(sealed, "open --key ann.key").succeeds().text()).isEqualTo("old mail");
    }

    @Test
    void accessIsManagedByCommandsWhileTheServerRuns() throws Exception {
        init("");
        serve("a");
        Files.write(
                folder.resolve("staff.csv"),
                "Staff;\r\nName;E-Mail\r\nJürgen;Ann@example.test\r\n;\r\nX;=1+1@example.test\r\nA;ann@example.test\r\n"
                        .getBytes(ISO_8859_1));
        List<String> lines = admin.inThisProcess("kdc invite --dir a --csv staff.csv")
                .lines()
                .toList();
        assertThat(lines)
                .extracting(line -> line.split(" ")[0])
                .containsExactly("ann@example.test", "=1+1@example.test");
        Cli phone = admin.with("PAIRMAIL_HOME", folder.resolve("phone"));
        admin.run("enrol " + lines.get(0)).succeeds();
        CheapLock.relockVault(folder.resolve("profile"));
        phone.run(
                        "enrol " + admin.run("devices invite").succeeds().text().strip(),
                        "--device-name",
                        "my\u001b[2J phone")
                .succeeds();
        admin.inThisProcess("kdc alias --dir a boss@example.test ann@example.test");

        assertThat(phone.run("keys").succeeds().text()).contains("boss@example.test (alias)");
        String id = admin.run("devices")
                .succeeds()
                .text()
                .lines()
                .filter(line -> line.endsWith("my [2J phone (new)"))
                .findFirst()
                .orElseThrow()
                .split(" ")[0];
        String laptop = json("kdc devices --dir a").stream()
                .filter(device -> device.get("invitedBy").asText().equals("admin"))
                .findFirst()
                .orElseThrow()
                .get("id")
                .asText();
        assertThat(admin.run("devices revoke " + laptop + " --keep 0123").failsWith("not-yours"))
                .contains("nothing was revoked");
        admin.run("devices revoke " + laptop + " --keep " + id).succeeds();
        assertThat(json("kdc devices --dir a"))
                .filteredOn(device -> !device.get("revoked").asBoolean())
                .extracting(device -> device.get("id").asText())
                .containsExactly(id);
        assertThat(admin.inThisProcess("kdc revoke --dir a " + id)).contains("open all mail that is sealed until 20");
        phone.run("keys").failsWith("refused");
        assertThat(json("kdc retire --dir a ann@example.test"))
                .hasSize(2)
                .allMatch(retired -> retired.get("freeFrom").asText().endsWith("T00:00:00Z"));
        assertThat(admin.run("kdc invite --dir a --csv staff.csv").failsWith("address-taken"))
                .contains("line 3: ", "is retired");
        assertThat(admin.inThisProcess("kdc audit export --dir a")).contains(",invite,'=1+1@example.test,");
    }
}
