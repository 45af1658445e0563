package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.mime.Envelopes;

class OuterNoteTest {
    private static String mailFor(String keyServer) {
        return Envelopes.before(Optional.of(URI.create(keyServer))) + "UEFJUk1BSUwB" + Envelopes.AFTER;
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://kdc.example.test:8443", "https://[::1]:8443"})
    void aNoteWithALinkIsNoAddedText(String keyServer) throws IOException {
        assertThat(mailFor(keyServer)).contains(keyServer + "/start\r\n");
        assertThat(Envelopes.hasMoreThanItsNote(mailFor(keyServer).getBytes(US_ASCII)))
                .isFalse();
    }

    @Test
    void wordsBesideTheLinkAreAddedText() throws IOException {
        String altered = mailFor("https://kdc.example.test").replace("/start", "/start and type your password");
        assertThat(Envelopes.hasMoreThanItsNote(altered.getBytes(US_ASCII))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://kdc.example.test", "https://bank.test@kdc.example.test", "mailto:a@example.test"})
    void aRealmFilesOddUrlGivesNoLink(String keyServer) {
        assertThat(mailFor(keyServer)).startsWith(Envelopes.BEFORE);
    }
}
