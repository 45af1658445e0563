package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A process that has ended. */
record Run(int status, byte[] out, String err) {
    static Run of(ProcessBuilder command, byte[] input) throws Exception {
        Process process = command.start();
        ExecutorService pumps = Executors.newCachedThreadPool();
        try {
            Future<byte[]> out = pumps.submit(() -> process.getInputStream().readAllBytes());
            Future<byte[]> err = pumps.submit(() -> process.getErrorStream().readAllBytes());
            pumps.submit(() -> {
                try (OutputStream in = process.getOutputStream()) {
                    in.write(input);
                }
                return null;
            });
            assertThat(process.waitFor(3, TimeUnit.MINUTES))
                    .as("the process ends")
                    .isTrue();
            return new Run(process.exitValue(), out.get(), new String(err.get(), UTF_8));
        } finally {
            process.destroyForcibly();
            pumps.shutdown();
        }
    }

    String text() {
        return new String(out, UTF_8);
    }

    Run succeeds() {
        assertThat(status).as(err).isZero();
        return this;
    }

    /** Checks the promised shape of a failure, and returns its last line. */
    String failsWith(String outcome) {
        List<String> lines = err.lines().toList();
        assertThat(status).as(err).isEqualTo(outcome.equals("usage") ? 2 : 1);
        assertThat(lines).last().asString().startsWith("pairmail: " + outcome + ": ");
        assertThat(err).doesNotContain("\tat ");
        return lines.get(lines.size() - 1);
    }
}
