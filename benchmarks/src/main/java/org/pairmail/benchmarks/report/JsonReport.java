package org.pairmail.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import org.pairmail.benchmarks.processes.Work;

/** A run's results for programs. */
final class JsonReport {
    private JsonReport() {}

    static String of(Results results, List<Goal> goals) {
        ObjectNode root = new ObjectMapper().createObjectNode();
        results.circumstances().forEach(root.putObject("run")::put);
        ArrayNode verdicts = root.putArray("goals");
        for (Goal goal : goals) {
            verdicts.addObject()
                    .put("work", goal.work())
                    .put("against", goal.rivalName())
                    .put("leastSpeedUp", goal.leastSpeedUp())
                    .put(
                            "speedUp",
                            goal.speedUp(results)
                                    .map(Goal.Ratio::value)
                                    .filter(Double::isFinite)
                                    .orElse(null))
                    .put("verdict", goal.verdict(results));
        }
        ArrayNode timings = root.putArray("timings");
        results.timings().forEach((point, timing) -> {
            ObjectNode entry =
                    timings.addObject().put("benchmark", point.benchmark().getSimpleName() + "." + point.method());
            point.parameters().forEach(entry.putObject("parameters")::put);
            entry.put(point.unit() == Work.Unit.MILLISECONDS ? "millis" : "amount", timing.mean())
                    .put(
                            "error95",
                            Optional.of(timing.error()).filter(Double::isFinite).orElse(null))
                    .put("samples", timing.samples());
        });
        ArrayNode sizes = root.putArray("sizes");
        results.sizes()
                .forEach((size, length) -> sizes.addObject()
                        .put("tool", size.tool())
                        .put("recipients", size.recipients())
                        .put("bytes", size.bytes())
                        .put("sealedBytes", length));
        return root.toPrettyString() + "\n";
    }
}
