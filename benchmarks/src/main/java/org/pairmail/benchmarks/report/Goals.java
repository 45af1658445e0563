package org.pairmail.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import org.pairmail.benchmarks.ArithmeticBenchmark;
import org.pairmail.benchmarks.AttachmentBenchmark;
import org.pairmail.benchmarks.CommandBenchmark;
import org.pairmail.benchmarks.FirstContactBenchmark;
import org.pairmail.benchmarks.FirstScreenBenchmark;
import org.pairmail.benchmarks.HeaderSyncBenchmark;
import org.pairmail.benchmarks.KeyRateBenchmark;
import org.pairmail.benchmarks.MessageBenchmark;
import org.pairmail.benchmarks.NewSenderBenchmark;
import org.pairmail.benchmarks.ScalingBenchmark;
import org.pairmail.benchmarks.SplitKeyBenchmark;

/** The project's speed goals, on the default curve. */
final class Goals {
    private static final int BULK_BYTES = 64 << 20;

    private Goals() {}

    static List<Goal> all() {
        List<Goal> goals = new ArrayList<>(ProcessGoals.all());
        Point newRecipient = firstContact("seal");
        Point newSender = newSender("a1536");
        for (Point ours : List.of(newRecipient, newSender)) {
            String work = ours.equals(newRecipient) ? "One new recipient" : "Opening mail from a new sender";
            goals.add(new Goal(work, ours, "the paper's steps on JPBC", arithmetic("papersRecipient", "jpbc"), 50));
            goals.add(new Goal(work, ours, "one 1536-bit modPow", arithmetic("modPow", "builtin"), 1 / 4.0));
        }
        for (int count : new int[] {1, 100}) {
            String work = count == 1 ? "One known recipient (a whole empty message)" : "100 known recipients";
            goals.add(new Goal(
                    work, message("seal", "pairmail", count, 0), "Jagged", message("seal", "jagged", count, 0), 50));
        }
        goals.add(new Goal("Issuing a key", firstContact("issue"), "JPBC", arithmetic("papersKey", "jpbc"), 12));
        goals.add(new Goal(
                "100 new recipients on all cores",
                newRecipient.with("recipients", 100),
                "one thread",
                firstContact("sealOnOneThread").with("recipients", 100),
                1.7));
        for (String method : List.of("seal", "open")) {
            String work = (method.equals("seal") ? "Sealing" : "Opening") + " 64 MiB";
            Point ours = message(method, "pairmail", 1, BULK_BYTES);
            goals.add(new Goal(work, ours, "Jagged", message(method, "jagged", 1, BULK_BYTES), 1));
            goals.add(new Goal(work, ours, "OpenPGP with CFB", message(method, "openpgp", 1, BULK_BYTES), 1));
            goals.add(new Goal(work, ours, "OpenPGP with GCM", message(method, "openpgp-gcm", 1, BULK_BYTES), 1));
            goals.add(new Goal(
                    work, ours, "a bare AES-CTR and SHA-256 loop", message("seal", "bare", 1, BULK_BYTES), 0.8));
        }
        Point command = Point.of(CommandBenchmark.class, "seal");
        goals.add(new Goal(
                "Command: seal of 1 GiB in a 64 MiB heap",
                command.with("tool", "pairmail"),
                "the age command",
                command.with("tool", "age"),
                1 / 1.1));
        goals.addAll(atScale());
        goals.addAll(BridgeGoals.all());
        goals.addAll(ImportGoals.all());
        goals.addAll(ConsoleGoals.all());
        goals.addAll(SenderProofGoals.against(firstContact("issue")));
        goals.addAll(GatewayTables.goals());
        for (String input : ScalingBenchmark.INPUTS) {
            Point point = Point.of(ScalingBenchmark.class, "handle").with("input", input);
            goals.add(new Goal(
                    "Ten times the input: " + input,
                    point.with("tenths", 10),
                    "a tenth of it",
                    point.with("tenths", 1),
                    1 / 15.0));
        }
        return goals;
    }

    private static List<Goal> atScale() {
        List<Goal> goals = new ArrayList<>();
        Point served = keyRate("kept", 1000);
        goals.add(new Goal(
                "Keys over HTTPS, connections kept",
                served,
                "the bare arithmetic on all cores",
                keyRate("bare", 1000),
                0.7));
        goals.add(new Goal(
                "Keys over HTTPS, each with a handshake",
                keyRate("new", 1000),
                "the bare arithmetic on all cores",
                keyRate("bare", 1000),
                0.7));
        goals.add(new Goal(
                "Keys over HTTPS with 100,000 members", keyRate("kept", 100_000), "1,000 members", served, 0.8));
        goals.add(new Goal(
                "Split realm: a holder's key shares over HTTPS",
                keyRate("holder", 1000),
                "a single server's keys",
                served,
                0.9));
        goals.add(new Goal(
                "Split realm: a device's key at 3 of 5",
                Point.of(SplitKeyBenchmark.class, "fromFiveHolders"),
                "checking a single server's key",
                Point.of(SplitKeyBenchmark.class, "fromOneServer"),
                1 / 3.0));
        Point screen = Point.of(FirstScreenBenchmark.class, "show").with("heap", 512);
        goals.add(new Goal(
                "The client's first screen with 50,000 mails",
                screen.with("mails", 50_000),
                "500 mails",
                screen.with("mails", 500),
                1 / 1.5));
        goals.add(new Goal(
                "The client's first sync of 50,000 headers",
                Point.of(HeaderSyncBenchmark.class, "pairmail").with("heap", 512),
                "a bare Jakarta Mail fetch",
                Point.of(HeaderSyncBenchmark.class, "bare").with("heap", 512),
                1 / 2.0));
        Point attachment = Point.of(AttachmentBenchmark.class, "sendAndSave");
        goals.add(new Goal(
                "The client sending and saving 50 MB in a 256 MiB heap",
                attachment.with("heap", 256),
                "a 1 GiB heap",
                attachment.with("heap", 1024),
                1 / 1.5));
        return goals;
    }

    private static Point keyRate(String way, int members) {
        return Point.of(KeyRateBenchmark.class, "issue").with("way", way).with("members", members);
    }

    static Table arithmetic() {
        return new Table(
                "Arithmetic on a1536",
                "The paper's steps for one recipient are a hash, a multiplication and a pairing. Version 1 needs only the real part of one pairing whose first argument is fixed.",
                List.of("JPBC", "Built-in", "Version 1"),
                List.of(
                        onBothEngines("Hash to G1", "hashToG1", Cell.BLANK),
                        onBothEngines("Multiplication", "multiply", Cell.BLANK),
                        onBothEngines("Pairing", "pairing", Cell.BLANK),
                        onBothEngines("Issuing a key", "papersKey", firstContact("issue")),
                        onBothEngines("One new recipient", "papersRecipient", firstContact("seal"))));
    }

    private static Table.Row onBothEngines(String label, String method, Cell versionOne) {
        return Table.Row.of(
                label,
                !versionOne.equals(Cell.BLANK),
                arithmetic(method, "jpbc"),
                arithmetic(method, "builtin"),
                versionOne);
    }

    private static Point arithmetic(String method, String engine) {
        return Point.of(ArithmeticBenchmark.class, method).with("engine", engine);
    }

    private static Point firstContact(String method) {
        return firstContact(method, "a1536", 1);
    }

    static Point firstContact(String method, String curve, int recipients) {
        return Point.of(FirstContactBenchmark.class, method)
                .with("curve", curve)
                .with("recipients", recipients);
    }

    static Point newSender(String curve) {
        return Point.of(NewSenderBenchmark.class, "open").with("curve", curve);
    }

    static Point message(String method, String tool, int recipients, int bytes) {
        return Point.of(MessageBenchmark.class, method)
                .with("tool", tool)
                .with("recipients", recipients)
                .with("bytes", bytes);
    }
}
