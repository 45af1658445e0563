package org.pairmail.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Sealer;
import org.pairmail.mime.Envelopes;

/**
 * Made-up mail with an office's proportions, the same in each run. Threads have four mails, which quote each other. Three in
 * five mails have HTML too, a tenth have a file of 20 to 200 KB, and half are sealed, by 200 senders.
 */
public final class OfficeMail {
    /** It is in the text of twenty mails, among the first 2,000. */
    public static final String RARE_WORD = "harbour";

    private static final int SENDERS = 200;
    private static final int THREAD_LENGTH = 4;
    private static final int VOCABULARY = 30_000;
    private static final Instant FIRST_DAY = Instant.parse("2025-01-01T00:00:00Z");
    private static final Duration INTERVAL = Duration.ofMinutes(45);

    private final MasterKey master;
    private final Map<String, Sealer> sealers = new HashMap<>();

    /** The realm's keys must never change. */
    public OfficeMail(MasterKey master) {
        this.master = master;
    }

    /** Puts the mail of that number into a Maildir. It is sealed for {@code reader}, if it is sealed. */
    public void deliver(int number, String reader, Path maildir) throws IOException {
        String mail = isSealed(number) ? inAnEnvelope(number, reader) : plain(number);
        for (String part : List.of("cur", "new", "tmp")) {
            Files.createDirectories(maildir.resolve(part));
        }
        Path file = Files.writeString(maildir.resolve("tmp/" + number), mail);
        Files.setLastModifiedTime(file, FileTime.from(dateOf(number)));
        Files.move(file, maildir.resolve("cur/%s.bench,S=%2$s,W=%2$s:2,S".formatted(number, mail.length())));
    }

    public static long countWithRareWord(int mails) {
        return IntStream.range(0, mails).filter(OfficeMail::hasRareWord).count();
    }

    /** Each ends its thread, so no other mail quotes it. */
    private static boolean hasRareWord(int number) {
        return number < 2000 && number % 100 == THREAD_LENGTH - 1;
    }

    public static boolean isSealed(int number) {
        return number / THREAD_LENGTH % 2 == 0;
    }

    private String inAnEnvelope(int number, String reader) throws IOException {
        Address sender = Address.parse(senderOf(number));
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        sealers.computeIfAbsent(sender.toString(), unused -> Sealer.from(master.issue(sender, 0)))
                .seal(
                        new ByteArrayInputStream(plain(number).getBytes(US_ASCII)),
                        envelope,
                        List.of(Address.parse(reader)));
        return addressing(number)
                + Envelopes.BEFORE
                + Base64.getMimeEncoder().encodeToString(envelope.toByteArray())
                + Envelopes.AFTER;
    }

    private static String senderOf(int number) {
        return Fixtures.person(1L + new SplittableRandom(number).nextInt(SENDERS));
    }

    private static Instant dateOf(int number) {
        return FIRST_DAY.plus(INTERVAL.multipliedBy(number));
    }

    private static String addressing(int number) {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(dateOf(number).atOffset(ZoneOffset.UTC));
        return "Received: from relay.example.test by mail.example.test with ESMTPS id " + number + ";\r\n\t" + date
                + "\r\nDate: " + date + "\r\nFrom: Colleague <" + senderOf(number) + ">\r\nTo: " + Fixtures.person(0)
                + "\r\nMessage-ID: " + idOf(number) + "\r\n";
    }

    private static String idOf(int number) {
        return "<" + number + "@example.test>";
    }

    private static String plain(int number) {
        int first = number - number % THREAD_LENGTH;
        String subject = words(new SplittableRandom(~first), 5);
        String thread = number == first
                ? "Subject: " + subject
                : "Subject: Re: " + subject + "\r\nIn-Reply-To: " + idOf(number - 1) + "\r\nReferences: "
                        + IntStream.range(first, number)
                                .mapToObj(OfficeMail::idOf)
                                .collect(Collectors.joining(" "));
        return addressing(number) + thread + "\r\nMIME-Version: 1.0\r\n" + content(number);
    }

    private static String content(int number) {
        String text = "Content-Type: text/plain; charset=utf-8\r\n\r\n" + text(number);
        String body = number % 5 < 3 ? multipart("alternative", text, html(number)) : text;
        return number % 10 == 7 ? multipart("mixed", body, attachment(number)) : body;
    }

    private static String multipart(String kind, String first, String second) {
        return "Content-Type: multipart/%1$s; boundary=%1$s\r\n\r\n--%1$s\r\n%2$s\r\n--%1$s\r\n%3$s\r\n--%1$s--\r\n"
                .formatted(kind, first, second);
    }

    private static String text(int number) {
        String own = String.join("\r\n", linesOf(number)) + "\r\n";
        return number % THREAD_LENGTH == 0
                ? own
                : own + "\r\n" + text(number - 1).replaceAll("(?m)^", "> ");
    }

    private static String html(int number) {
        return "Content-Type: text/html; charset=utf-8\r\n\r\n<html><head><style>p{margin:0}</style></head><body>\r\n"
                + paragraphs(number) + "</body></html>\r\n";
    }

    private static String paragraphs(int number) {
        String own = linesOf(number).stream()
                .map(line -> "<p><span style=\"font-family:Calibri,sans-serif;font-size:11pt\">" + line + "</span></p>")
                .collect(Collectors.joining("\r\n", "", "\r\n"));
        return number % THREAD_LENGTH == 0 ? own : own + "<blockquote>" + paragraphs(number - 1) + "</blockquote>\r\n";
    }

    private static List<String> linesOf(int number) {
        SplittableRandom random = new SplittableRandom(number);
        boolean rare = hasRareWord(number);
        return IntStream.range(0, random.nextInt(3, 20))
                .mapToObj(line -> words(random, 10) + (rare && line == 0 ? " " + RARE_WORD : "") + ".")
                .toList();
    }

    /** By Zipf's law, as in real text. */
    private static String words(SplittableRandom random, int count) {
        return IntStream.range(0, count)
                .mapToObj(unused -> word((int) Math.pow(VOCABULARY, random.nextDouble())))
                .collect(Collectors.joining(" "));
    }

    private static String word(int rank) {
        StringBuilder word = new StringBuilder();
        for (int rest = rank; rest > 0; rest /= 30) {
            word.append("tnsrld".charAt(rest % 6)).append("eaiou".charAt(rest / 6 % 5));
        }
        return word.toString();
    }

    private static String attachment(int number) {
        byte[] file = Fixtures.text(new SplittableRandom(number).nextInt(20_000, 200_000));
        return "Content-Type: application/pdf\r\nContent-Disposition: attachment; filename=report-" + number
                + ".pdf\r\nContent-Transfer-Encoding: base64\r\n\r\n"
                + Base64.getMimeEncoder().encodeToString(file);
    }
}
