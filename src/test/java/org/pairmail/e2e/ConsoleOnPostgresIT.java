package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.kdc.ConsoleClient;
import org.pairmail.kdc.ConsoleClient.Page;
import org.pairmail.kdc.ConsoleFixture;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.DatabaseUrl;

class ConsoleOnPostgresIT {
    @Test
    void anUploadedListIsFoundPageByPage(@TempDir Path folder) throws Exception {
        try (ConsoleFixture console =
                ConsoleFixture.start(folder, Optional.of(DatabaseUrl.postgresql(Postgres.newDatabase())))) {
            ConsoleClient owner = console.signIn(ConsoleRole.OWNER);
            assertThat(owner.get("/people").text()).contains("Nobody has been invited");
            String list = IntStream.range(10, 70)
                    .mapToObj(i -> "p" + i + "@example.test,Åsa Öst " + i + ",Läb\n")
                    .collect(Collectors.joining("", "E-mail,Name,Department\n", ""));

            owner.get("/invite")
                    .upload("Preview", "staff.csv", list.getBytes(UTF_8))
                    .submit("Invite 60 people");
            owner.get("/people?q=p69")
                    .follow("p69@example.test")
                    .submit("Retire")
                    .submit("Retire");

            for (Page first : List.of(
                    owner.get("/people"),
                    owner.get("/people?q=ost"),
                    owner.get("/groups").follow("Läb"))) {
                assertThat(first.follow("Next page").html.select("tbody a").eachText())
                        .hasSize(9)
                        .startsWith("p60@example.test")
                        .endsWith("p68@example.test");
            }
            assertThat(owner.get("/people?list=retired")
                            .follow("p69@example.test")
                            .text())
                    .contains("retire", "console:owner@example.test");
            assertThat(console.problems).isEmpty();
        }
    }
}
