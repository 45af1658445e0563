package org.pairmail.mailclient.service;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The result of a mail that reached someone.
 *
 * @param missed the Bcc recipients whose copies the server did not take, with the reasons
 * @param sentCopyProblem why there is no copy in Sent
 */
public record SendReport(List<String> reached, Map<String, String> missed, Optional<String> sentCopyProblem) {
    public String describeMissed() {
        return "the mail went to " + String.join(", ", reached) + ", but not to "
                + missed.entrySet().stream()
                        .map(entry -> entry.getKey() + " (" + entry.getValue() + ")")
                        .collect(Collectors.joining(", "));
    }
}
