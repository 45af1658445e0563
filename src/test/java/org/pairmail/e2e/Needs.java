package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Skips a test that this machine cannot run. In CI, which installs everything, it fails the test instead. */
final class Needs {
    private Needs() {}

    static void that(boolean present, String what) {
        assertThat(present || System.getenv("PAIRMAIL_TEST_STRICT") == null)
                .as("this test needs " + what)
                .isTrue();
        Assumptions.assumeTrue(present, "this test needs " + what);
    }

    static void program(String name, String debianPackage) {
        that(
                Stream.of((System.getenv("PATH") + ":/usr/sbin:/sbin").split(":"))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, name))),
                "the package " + debianPackage);
    }

    /** Only Linux lacks what JavaFX links to. */
    static void library(String name, String debianPackage) throws Exception {
        if (System.getProperty("os.name").equals("Linux")) {
            that(
                    Files.isExecutable(Path.of("/sbin/ldconfig"))
                            && Run.of(new ProcessBuilder("/sbin/ldconfig", "-p"), new byte[0])
                                    .text()
                                    .contains(name),
                    "the package " + debianPackage);
        }
    }
}
