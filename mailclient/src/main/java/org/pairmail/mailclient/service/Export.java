package org.pairmail.mailclient.service;

import java.util.concurrent.atomic.AtomicInteger;
import org.pairmail.mailclient.mail.Attachment;
import java.io.BufferedOutputStream;
import java.time.format.DateTimeFormatter;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.io.OutputStream;
import java.nio.file.Path;
import org.pairmail.core.internal.io.PrivateFiles;
import org.pairmail.mailclient.mail.Progress;
import org.pairmail.mailclient.mail.ShownMail;
import java.time.ZoneOffset;
import static java.nio.charset.StandardCharsets.US_ASCII;
/** Writes mail decrypted, for any other mail program. Mail that does not open is written as the server holds it. */
public final class Export {
    private static final DateTimeFormatter MBOX_TIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US).withZone(ZoneOffset.UTC);

    private final Workspace workspace;
    private final Reading reading;

    Export(Workspace workspace, Reading reading) {
        this.workspace = workspace;
        this.reading = reading;
    }

    public static String nameOf(String title) {
        String subject = title.replaceAll("[/\\\\]", "_");
        return Attachment.safeName((subject.isBlank() ? "mail" : subject.substring(0, subject.offsetByCodePoints(0, Math.min(50, subject.codePointCount(0, subject.length()))))) + ".eml");
    }

    /** Returns how many stayed sealed, as the other methods do. */
    public int toFile(long id, Path file, Progress progress) throws IOException {
        ShownMail mail = reading.open(id, progress);
        PrivateFiles.write(file, out -> write(id, mail, out));
        return mail.failure().isPresent() ? 1 : 0;
    }

    /** One .eml file each, overwriting none. */
    public int toFolder(List<Long> ids, Path folder, Progress progress) throws IOException {
        int shut = 0;
        for (int i = 0; i < ids.size(); i++) {
            progress.at(i, ids.size());
            long id = ids.get(i);
            ShownMail mail = reading.open(id, Progress.none());
            PrivateFiles.write(Attachment.freeName(folder, id + " " + nameOf(mail.subject())), out -> write(id, mail, out));
            shut += mail.failure().isPresent() ? 1 : 0;
        }
        return shut;
    }

    /** In the mboxrd form. */
    public int toMbox(List<Long> ids, Path file, Progress progress) throws IOException {
        AtomicInteger shut = new AtomicInteger();
        PrivateFiles.write(file, target -> {
            OutputStream out = new BufferedOutputStream(target);
            for (int i = 0; i < ids.size(); i++) {
                progress.at(i, ids.size());
                ShownMail mail = reading.open(ids.get(i), Progress.none());
                out.write(("From - " + MBOX_TIME.format(workspace.store().mail.get(ids.get(i)).arrival()) + "\n").getBytes(US_ASCII));
                try (MboxLines lines = new MboxLines(out)) {
                    write(ids.get(i), mail, lines);
                }
                shut.addAndGet(mail.failure().isPresent() ? 1 : 0);
            }
            out.flush();
        });
        return shut.get();
    }

    private void write(long id, ShownMail mail, OutputStream out) throws IOException {
        if (mail.failure().isPresent()) {
            out.write(reading.source(id, Progress.none()));
        } else {
            mail.content().writeTo(out, true);
        }
    }
}
