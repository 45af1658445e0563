package org.pairmail.benchmarks.processes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An X server of the benchmark's own, so that no key press reaches the user's windows. */
public final class Display implements AutoCloseable {
    private final Running server = new Running(new ProcessBuilder(
            "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"));
    private final String name;

    Display() throws IOException, InterruptedException {
        server.await("Xvfb", Duration.ofMillis(20), () -> numbers().findAny().isPresent());
        name = ":" + numbers().findFirst().orElseThrow();
    }

    public static boolean isAvailable() {
        return Stream.of("/usr/bin/Xvfb", "/usr/bin/xdotool").allMatch(program -> Files.exists(Path.of(program)));
    }

    private Stream<String> numbers() throws IOException {
        return server.output().lines().filter(line -> line.matches("[0-9]+"));
    }

    ProcessBuilder showing(ProcessBuilder command) {
        command.environment().put("DISPLAY", name);
        command.environment().remove("WAYLAND_DISPLAY");
        return command;
    }

    /** With no window manager, keys go to the window under the pointer, which is in the middle. */
    void type(String text) throws IOException {
        Running.outputOf(xdotool("type", "--delay", "2", text));
    }

    void pressReturn() throws IOException {
        Running.outputOf(xdotool("key", "Return"));
    }

    boolean hasWindow(String titlePattern) throws IOException {
        return xdotool("search", "--onlyvisible", "--name", titlePattern)
                        .start()
                        .onExit()
                        .join()
                        .exitValue()
                == 0;
    }

    private ProcessBuilder xdotool(String... arguments) {
        List<String> words = new ArrayList<>(List.of("xdotool"));
        words.addAll(List.of(arguments));
        return showing(new ProcessBuilder(words));
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
