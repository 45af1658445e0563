package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.pairmail.engine.mail.Flag;
import org.pairmail.engine.net.FlagListing;
import org.pairmail.engine.net.ImapSession;
import org.pairmail.engine.net.SelectedFolder;
import org.pairmail.engine.net.ServerConnector;
import org.pairmail.engine.net.SmtpMessage;

/** The part of {@link MailServerContract} in which each of several folders changes in another way. */
final class SurveyContract {
    private SurveyContract() {}

    private static SmtpMessage mail(String subject) {
        return new SmtpMessage(
                List.of(),
                out -> out.write("Subject: %s\r\nMessage-ID: <%<s@x>\r\n\r\ntext\r\n"
                        .formatted(subject)
                        .getBytes(US_ASCII)));
    }

    private static ImapSession.KnownFolder known(ImapSession imap, String name) throws IOException {
        SelectedFolder selected = imap.select(name);
        FlagListing listing = selected.flagsSince(0);
        return new ImapSession.KnownFolder(
                name, selected.validity(), selected.modseq(), selected.count(), listing.flags(), listing.keywords());
    }

    static void check(ServerConnector connector, ImapSession imap) throws IOException {
        Map<String, String> names = new LinkedHashMap<>();
        List<ImapSession.KnownFolder> known = new ArrayList<>();
        for (String fate : List.of("Same", "Flagged", "Tagged", "Shrunk", "Deleted", "Replaced", "Grown", "Später")) {
            String name = imap.create(fate);
            names.put(fate, name);
            imap.append(name, mail("old" + names.size()), false);
            imap.append(name, mail("new" + names.size()), false);
        }
        names.put("Empty", imap.create("Empty"));
        for (String name : names.values()) {
            known.add(known(imap, name));
        }
        imap.select(names.get("Flagged")).setFlag(List.of(2L), Flag.ANSWERED, true);
        imap.select(names.get("Tagged")).setKeyword(List.of(1L), "urgent", true);
        imap.select(names.get("Shrunk")).purge(List.of(1L));
        imap.delete(names.get("Deleted"));
        imap.select(names.get("Replaced")).purge(List.of(1L));
        imap.append(names.get("Replaced"), mail("other"), false);
        imap.select(names.get("Grown"));
        try (ImapSession other = connector.imap()) {
            other.append(names.get("Grown"), mail("third"), false);
        }

        assertThat(imap.unchangedAmong(known))
                .containsExactlyInAnyOrder(names.get("Same"), names.get("Später"), names.get("Empty"));
    }
}
