package org.pairmail.benchmarks.processes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The real Thunderbird, headless and kept off the network, driven through Marionette. The tests use it too. */
public final class Thunderbird implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int STEP_MILLIS = 300_000;

    private final Running process;
    private final Socket marionette = new Socket();
    private final String script;

    /** The steps are functions in JavaScript, which may use those of {@code account.js}. */
    public Thunderbird(Path home, String steps) throws IOException, InterruptedException {
        script = resource("account.js") + steps;
        ProcessBuilder command = command(home);
        command.command().addAll(List.of("--headless", "--marionette", "--remote-allow-system-access"));
        process = new Running(command);
        try {
            connect(home.resolve("profile/MarionetteActivePort"));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    public static boolean isInstalled() {
        return Files.isExecutable(Path.of("/usr/bin/thunderbird"));
    }

    /** It has no index of all mail, and keeps no mail for use offline, unless a step turns those on. */
    static ProcessBuilder command(Path home) throws IOException {
        Path profile = Files.createDirectories(home.resolve("profile"));
        Files.writeString(profile.resolve("user.js"), resource("user.js"));
        ProcessBuilder command = new ProcessBuilder("thunderbird", "--no-remote", "--profile", profile.toString());
        command.environment().putAll(Map.of("HOME", home.toString(), "MOZ_CRASHREPORTER_DISABLE", "1"));
        command.environment().remove("XAUTHORITY");
        return command;
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Thunderbird.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private void connect(Path portFile) throws IOException, InterruptedException {
        process.await("Thunderbird", Duration.ofMillis(100), () -> Files.exists(portFile) && Files.size(portFile) > 0);
        int port = Integer.parseInt(Files.readString(portFile).strip());
        marionette.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        marionette.setSoTimeout(2 * STEP_MILLIS);
        receive();
        call("WebDriver:NewSession", Map.of("timeouts", Map.of("script", STEP_MILLIS)));
        call("Marionette:SetContext", Map.of("value", "chrome"));
    }

    /** Runs one function, and returns its result. */
    public JsonNode step(String function, Object... arguments) throws IOException {
        String code = script + "\nreturn " + function + "(...arguments);";
        return call("WebDriver:ExecuteScript", Map.of("script", code, "args", List.of(arguments), "sandbox", "system"))
                .path("value");
    }

    /** Lets it save its profile. */
    void quit() throws IOException {
        call("Marionette:Quit", Map.of());
        process.finish();
    }

    private JsonNode call(String command, Map<String, Object> parameters) throws IOException {
        byte[] json = JSON.writeValueAsBytes(List.of(0, 1, command, parameters));
        marionette.getOutputStream().write((json.length + ":").getBytes(US_ASCII));
        marionette.getOutputStream().write(json);
        JsonNode reply = receive();
        if (!reply.path(2).isNull()) {
            throw new IOException("Thunderbird says " + reply.path(2));
        }
        return reply.path(3);
    }

    private JsonNode receive() throws IOException {
        InputStream in = marionette.getInputStream();
        int length = 0;
        for (int digit = in.read(); digit != ':'; digit = in.read()) {
            if (digit < 0) {
                throw new EOFException("Thunderbird does not answer");
            }
            length = 10 * length + digit - '0';
        }
        return JSON.readTree(in.readNBytes(length));
    }

    @Override
    public void close() throws IOException {
        marionette.close();
        process.close();
    }
}
