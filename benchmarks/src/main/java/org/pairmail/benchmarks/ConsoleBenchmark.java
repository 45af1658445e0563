package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.pairmail.support.Tokens;

/** The console's pages, over HTTP. Filling a database takes long, so all points of one JVM share it. */
@State(Scope.Thread)
public class ConsoleBenchmark {
    public static final String POSTGRESQL = "PostgreSQL";

    private static final Duration WARM_UP = Duration.ofSeconds(4);
    private static final Map<String, LocalConsole> RUNNING = new HashMap<>();
    private static final String PERSON = Workforce.addressOf(0);

    /** A kind of page. Some stand for several that are alike. */
    public enum Page {
        OVERVIEW("overview", "/"),
        PEOPLE("list of people", "/people", "/people?after=" + Tokens.base64("kmember\0emil".getBytes(UTF_8))),
        FILTERED(
                "filtered lists",
                "/people?list=no-key",
                "/people?list=suspended",
                "/people?list=aliases",
                "/people?list=retired"),
        SEARCH("search for a common name", "/people?q=novak"),
        SEARCH_ONE("search for one person", "/people?q=" + PERSON),
        PERSON_PAGE("one person", "/people/show?address=" + PERSON),
        HISTORY("a long history", "/people/history?address=" + PERSON),
        GROUPS("groups", "/groups", "/groups/show?name=Staff"),
        MAILBOXES("shared mailboxes", "/mailboxes", "/people/show?address=" + Workforce.MAILBOX),
        PARTNERS("partners", "/partners"),
        PREVIEW("preview of 50 invitations"),
        QUESTION("question before retiring"),
        AUDIT("audit log", "/audit", "/audit?action=refuse", "/audit?address=" + PERSON),
        SIGN_ON("sign-on", "/sign-on"),
        REST("rest of the menu");

        public final String title;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> paths;

        Page(String title, String... paths) {
            this.title = title;
            this.paths = List.of(paths);
        }
    }

    @Param("OVERVIEW")
    public Page page;

    @Param("SQLite")
    public String database;

    @Param("100000")
    public int people;

    /** How much of them the organisation has. */
    @Param("100")
    public int percent;

    private LocalConsole console;
    private List<String> rest;

    @Setup
    public void start() throws IOException {
        int count = people * percent / 100;
        LocalConsole running = RUNNING.get(database + count);
        console = running == null ? new LocalConsole() : running;
        if (running == null) {
            LocalConsole started = console;
            Runtime.getRuntime().addShutdownHook(new Thread(new FutureTask<>(() -> {
                started.close();
                return true;
            })));
            console.start(database.equals(POSTGRESQL), count);
            RUNNING.put(database + count, console);
        }
        rest = console.menu().stream()
                .filter(path -> Stream.of(Page.values()).noneMatch(each -> each.paths.contains(path)))
                .toList();
        if (running == null && count >= 1000) {
            warmUp();
        }
    }

    /** On all pages, or the compiler's work would count against those that are measured first. */
    private void warmUp() throws IOException {
        load(Page.OVERVIEW);
        long end = System.nanoTime() + WARM_UP.toNanos();
        while (System.nanoTime() - end < 0) {
            for (Page each : Page.values()) {
                load(each);
            }
        }
    }

    @Benchmark
    public int load() throws IOException {
        return load(page);
    }

    private int load(Page kind) throws IOException {
        if (kind == Page.PREVIEW) {
            String list = IntStream.range(0, 50)
                    .mapToObj(i -> (i % 2 == 0 ? Workforce.addressOf(i) : "joiner" + i + "@example.test") + ",Name " + i
                            + "\n")
                    .collect(Collectors.joining("", "E-mail,Name\n", ""));
            return console.post("/invite/list", Map.of("new-only", "on"), list).length();
        }
        if (kind == Page.QUESTION) {
            return console.post("/people/retire", Map.of("address", PERSON), "").length();
        }
        int length = 0;
        for (String path : kind == Page.REST ? rest : kind.paths) {
            length += console.get(path).length();
        }
        return length;
    }
}
