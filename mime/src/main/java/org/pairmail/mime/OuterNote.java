package org.pairmail.mime;

import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the mail around an envelope says, for those who cannot open it yet. */
public final class OuterNote {
    /** The key server's page for first-time readers. */
    private static final String PAGE = "/start";

    /** In characters, with a link of the greatest length. */
    public static final int MAX_LENGTH = 1000;

    private static final String BEFORE_LINK = """
            This mail is end-to-end encrypted with Pairmail.

            To read it, open it in the Pairmail app. If you are new to Pairmail,
            this page tells you where to get the app and how to get in:

            """;
    private static final String AFTER_LINK = PAGE + """


            The page asks for no password, so never type one there. If your
            browser warns you about the page, stop and ask the sender instead.
            Mail that was sent to you before you get in opens too.""";
    private static final String SERVER = "https://[a-z0-9.:\\[\\]-]{1,260}";
    private static final Pattern WITH_LINK =
            Pattern.compile(Pattern.quote(BEFORE_LINK) + SERVER + Pattern.quote(AFTER_LINK));

    private OuterNote() {}

    /** For readers with this key server. Of its URL, which may be another organisation's word, only the host and port are used. */
    static String linkingTo(Optional<URI> keyServer) {
        return keyServer
                .map(url -> (url.getScheme() + "://" + url.getRawAuthority()).toLowerCase(Locale.ROOT))
                .filter(server -> server.matches(SERVER))
                .map(server -> BEFORE_LINK + server + AFTER_LINK)
                .orElse(Envelopes.NOTE.strip());
    }

    /** Whether the text is a note as Pairmail writes it, and nothing more. */
    public static boolean matches(String text) {
        String note = text.replace("\r", "").strip();
        return note.equals(Envelopes.NOTE.strip()) || WITH_LINK.matcher(note).matches();
    }
}
