package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pairmail.core.Address;
import org.pairmail.kdc.ConsoleFixture;
import org.pairmail.kdc.PeopleLists;

class RetiringAsksIT {
    private static ConsoleFixture server;
    private static Cli cli;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = ConsoleFixture.start(folder.resolve("kdc"));
        cli = new Cli(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** Returns the command that retires them. */
    private static String invite(String name) throws IOException {
        Address person = Address.parse(name + "@example.test");
        server.administration.grants().invite(person, Duration.ofDays(1));
        server.administration.grants().alias(Address.parse(name + ".alias@example.test"), person);
        return "kdc retire --allow-weak --dir kdc " + person;
    }

    private static String stateOf(String name) throws IOException {
        return new PeopleLists(server.kdc)
                .details(Address.parse(name + "@example.test"), "")
                .item()
                .state();
    }

    @Test
    void anEmptyAnswerRetiresNobody() throws Exception {
        assertThat(cli.onTerminal("\n", invite("ann")).text())
                .contains("Retires the alias ann.alias@example.test", "[y/N]", "nothing was retired");
        assertThat(stateOf("ann")).isEqualTo("invited");
    }

    @ParameterizedTest
    @CsvSource({"bob, yes, ''", "cy, no, ' --yes'"})
    void aYesRetires(String name, String answer, String option) throws Exception {
        cli.onTerminal(answer + "\n", invite(name) + option).succeeds();

        assertThat(stateOf(name)).isEqualTo("retired");
    }
}
