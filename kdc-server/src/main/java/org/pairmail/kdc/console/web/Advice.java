package org.pairmail.kdc.console.web;

import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import org.pairmail.core.PairmailException;
import org.pairmail.support.Failure;

/** The services advise users of the commands. This turns that advice into the console's. */
public final class Advice {
    private static final Map<String, String> WORDS = Map.ofEntries(
            Map.entry("--encoding windows-1252", "“Western European” under “Encoding”"),
            Map.entry("give --encoding UTF-16LE", "choose that under “Encoding”"),
            Map.entry("with --column", "under “Column of addresses”"),
            Map.entry("with --sheet", "under “Sheet”"),
            Map.entry("--name-column", "“Column of names”"),
            Map.entry("--group-column", "“Column of groups”"),
            Map.entry("with: kdc invite --partner", "under “Partners”"),
            Map.entry("give --not-a-person", "tick the box that says so"),
            Map.entry("first run: pairmail kdc resume", "resume them first"),
            Map.entry("; see: pairmail kdc people", ""),
            Map.entry("; see: pairmail kdc devices", ""),
            Map.entry(". See: pairmail kdc devices", ""),
            Map.entry("see: pairmail kdc withdrawals", "see “Holders”"),
            Map.entry(", or give --never-invited", ""),
            Map.entry("--from and --user", "the sender and the login name"),
            Map.entry("--smtp and --security", "the server and its security"),
            Map.entry("--security starttls", "STARTTLS"),
            Map.entry("--user", "the login name"),
            Map.entry(" with --ca", ""),
            Map.entry("give --oauth-client or --google-credentials", "choose another way to log in"),
            Map.entry("add --oauth-service", "add its token URL and scope"));

    private Advice() {}

    public static Pages.Handler reworded(Pages.Handler handler) {
        return request -> {
            try {
                return handler.handle(request);
            } catch (Failure | PairmailException e) {
                Failure failure = Failure.of(e);
                Failure reworded = reworded(failure);
                Stream.of(failure.getSuppressed())
                        .forEach(further -> reworded.addSuppressed(reworded(Failure.of(further))));
                throw reworded;
            }
        };
    }

    private static Failure reworded(Failure failure) {
        return new Failure(failure.code(), reworded(String.valueOf(failure.getMessage())), failure);
    }

    public static String reworded(String message) {
        String words = message;
        // The longest first, since one may be part of another.
        for (String advice : WORDS.keySet().stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .toList()) {
            words = words.replace(advice, WORDS.get(advice));
        }
        return words;
    }
}
