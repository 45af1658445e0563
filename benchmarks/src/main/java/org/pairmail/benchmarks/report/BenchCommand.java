package org.pairmail.benchmarks.report;

import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pairmail.benchmarks.CommandBenchmark;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "bench", description = "Measures Pairmail beside the paper and its peers, and writes a report.")
final class BenchCommand implements Callable<Integer> {
    @Option(names = "--quick", description = "Takes about 5 minutes, with wider error bars.")
    private boolean quick;

    @Option(names = "--once", description = "Runs each benchmark once, only to see that it works.")
    private boolean once;

    @Option(names = "--goals", description = "Measures the goals alone, without the paper's tables.")
    private boolean goalsOnly;

    @Option(
            names = {"-o", "--output"},
            defaultValue = "pairmail-bench",
            paramLabel = "DIR",
            description = "Gets report.html and results.json. Default: pairmail-bench.")
    private Path folder;

    @Option(
            names = "--only",
            paramLabel = "WORDS",
            description = "Measures only the goals and tables whose name has these words in it. Repeats.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--timing",
            description = "Instead, tests whether the time of an operation depends on its secret. Takes 3 minutes.")
    private boolean timing;

    @Option(
            names = "--installed",
            paramLabel = "FILE",
            description = "The pairmail command of an installed package, to time in place of this checkout's.")
    private @Nullable Path installed;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        if (timing) {
            Leakage.measure(spec.commandLine().getOut());
            return 0;
        }
        System.setProperty(
                CommandBenchmark.MEASURED,
                installed == null
                        ? System.getProperty(CommandBenchmark.LAUNCHER, "pairmail")
                        : installed.toRealPath().toString());
        Files.createDirectories(folder);
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
        List<Goal> goals =
                Goals.all().stream().filter(goal -> isChosen(goal.work())).toList();
        List<Table> tables = Stream.of(
                        List.of(Goals.arithmetic()),
                        goalsOnly ? List.<Table>of() : PaperTables.all(),
                        goalsOnly ? List.<Table>of() : GatewayTables.all())
                .flatMap(List::stream)
                .filter(table -> isChosen(table.title()))
                .toList();
        if (goals.isEmpty() && tables.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "no goal or table has those words in its name");
        }
        Effort effort = once ? Effort.ONCE : quick ? Effort.QUICK : Effort.FULL;
        Results results = new Measuring(effort, spec.commandLine().getErr()).run(goals, tables);
        Files.writeString(folder.resolve("results.json"), JsonReport.of(results, goals));
        Files.writeString(folder.resolve("report.html"), HtmlReport.of(results, goals, tables));

        PrintWriter out = spec.commandLine().getOut();
        if (!once) {
            goals.forEach(goal -> out.println(goal.summary(results)));
        }
        out.println("Wrote " + folder.resolve("report.html") + " and " + folder.resolve("results.json") + ".");
        return 0;
    }

    private boolean isChosen(String name) {
        return only.isEmpty() || only.stream().anyMatch(name::contains);
    }
}
