package org.pairmail.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.logging.ConsoleHandler;
import java.util.logging.ErrorManager;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.io.PrivateFiles;

/**
 * What happened, for whoever helps with a problem. It takes only fixed phrases, numbers, error codes and stack traces, so no key,
 * password, address, subject or text can get into it.
 */
public final class DiagnosticLog {
    private static final int FILE_BYTES = 256 << 10;
    private static final Logger LOGGER = Logger.getLogger("org.pairmail.diagnostics");

    /** Even a failure there would tell that its owner has written anonymously. */
    private static final Pattern ANONYMOUS = Pattern.compile("(?i)anonymous|\\.metadata\\.");

    private static @Nullable FileHandler file;
    private static volatile boolean shown;

    public enum Event {
        STARTED_ON_JAVA,
        CONNECTING_BY_IMAP_TO_PORT,
        CONNECTING_BY_SMTP_TO_PORT,
        LOGGED_IN_AFTER_MILLISECONDS,
        NEW_MAILS_IN_A_FOLDER,
        MAILS_GONE_FROM_A_FOLDER,
        MAILS_INDEXED,
        PASSPHRASE_FIELD_DRAWN_AFTER_MILLISECONDS,
        LIST_DRAWN_WITH_ROWS,
        WINDOW_STALLED_FOR_MILLISECONDS,
        COMMAND_TAKEN_OVER_AND_ENDED_WITH_STATUS,
        KEY_SERVER_REFUSED_WITH_STATUS
    }

    static {
        LOGGER.setUseParentHandlers(false);
        LOGGER.setLevel(Level.INFO);
    }

    private DiagnosticLog() {}

    public static void showOnStandardError() {
        shown = true;
        attach(new ConsoleHandler());
    }

    /** Whether someone is watching, for whom it is worth measuring more. */
    public static boolean isShown() {
        return shown;
    }

    /** Each program that runs at the same time has two files of 256 KiB, the older of which is dropped. */
    @SuppressWarnings("EmptyCatch")
    public static synchronized void keepIn(Path folder) {
        if (file != null) {
            LOGGER.removeHandler(file);
            file.close();
        }
        try {
            PrivateFiles.createFolder(folder);
            file = new FileHandler(
                    folder.toAbsolutePath().toString().replace("%", "%%") + "/%u-%g.log", FILE_BYTES, 2, true);
            attach(file);
        } catch (IOException workGoesOnWithoutIt) {
            // The disk may be full, which the work itself reports.
        }
    }

    private static void attach(Handler handler) {
        handler.setFormatter(new Formatter() {
            @Override
            public String format(LogRecord entry) {
                return entry.getInstant() + " " + entry.getMessage() + "\n";
            }
        });
        handler.setErrorManager(new ErrorManager() {
            @Override
            public synchronized void error(String message, Exception cause, int code) {
                // As above.
            }
        });
        LOGGER.addHandler(handler);
        note(Event.STARTED_ON_JAVA, Runtime.version().feature());
    }

    public static void note(Event event, long number) {
        LOGGER.info(() -> event.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": " + number);
    }

    public static void note(Failure failure) {
        StringWriter trace = new StringWriter();
        RedactedCause.of(failure).printStackTrace(new PrintWriter(trace));
        String entry = "failed with " + failure.code() + ": " + trace.toString().stripTrailing();
        if (failure.code() != ErrorCode.NO_CASCADE && !ANONYMOUS.matcher(entry).find()) {
            LOGGER.info(entry);
        }
    }

    /** All that the folder holds, the oldest file first. */
    public static void copy(Path folder, OutputStream out) throws IOException {
        out.write("Pairmail %s on %s %s\n"
                .formatted(
                        DiagnosticLog.class.getPackage().getImplementationVersion(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"))
                .getBytes(UTF_8));
        for (Path log : PrivateFiles.listed(folder).stream()
                .filter(each -> each.toString().endsWith(".log"))
                .sorted(Comparator.comparingLong(each -> each.toFile().lastModified()))
                .toList()) {
            Files.copy(log, out);
        }
    }
}
