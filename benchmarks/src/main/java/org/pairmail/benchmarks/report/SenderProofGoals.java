package org.pairmail.benchmarks.report;

import java.util.List;
import org.pairmail.benchmarks.SenderProofBenchmark;

/** The speed goals of sender proofs. */
final class SenderProofGoals {
    private SenderProofGoals() {}

    static List<Goal> against(Point issuing) {
        return List.of(
                new Goal("Making a sender proof", point("make"), "issuing a key", issuing, 1),
                new Goal("Checking a new sender's proof", point("checkNewSender"), "issuing a key", issuing, 1),
                new Goal("Checking a known sender's proof", point("checkKnownSender"), "issuing a key", issuing, 1));
    }

    private static Point point(String method) {
        return Point.of(SenderProofBenchmark.class, method);
    }
}
