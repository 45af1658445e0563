package org.pairmail.protocol.holders;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.pairmail.protocol.PartnerVerdict;
import org.pairmail.support.Failure;

/** Asks each holder to make an outsider a partner. It is one once t of them have. */
final class PartnerVote {
    private PartnerVote() {}

    static PartnerVerdict of(Quorum quorum, Map<String, String> fields) throws Failure {
        Poll<PartnerVerdict> poll = quorum.poll(
                        client -> PartnerVerdict.parse(client.api.request("POST", PartnerVerdict.PATH, fields)))
                .awaitAll();
        List<PartnerVerdict> refusals = poll.answers.values().stream()
                .filter(verdict -> verdict != PartnerVerdict.PARTNER)
                .toList();
        if (poll.answers.size() - refusals.size() >= quorum.threshold()) {
            return PartnerVerdict.PARTNER;
        }
        if (refusals.size() < quorum.blocking()) {
            throw poll.failure();
        }
        return Collections.max(refusals, Comparator.comparing(verdict -> Collections.frequency(refusals, verdict)));
    }
}
