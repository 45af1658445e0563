package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A sync that finds nothing asks about all folders at once, at each stand-in and at Cyrus. */
@ParameterizedClass
@EnumSource(MailHosts.Kind.class)
class IdleSyncIT extends HostedCase {
    @Parameter
    MailHosts.Kind kind;

    @Override
    MailHost openHost() throws Exception {
        return HOSTS.open(kind, clock);
    }

    /** Connecting is one, and each wait for an answer after which more is sent is another. */
    private int roundTripsOfASync() throws IOException {
        Path file = folder.resolve("sockets.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.SocketRead").withoutThreshold().withoutStackTrace();
            recording.enable("jdk.SocketWrite").withoutThreshold().withoutStackTrace();
            recording.start();
            ann.sync();
            recording.dump(file);
        }
        long thread = Thread.currentThread().getId();
        String turns = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().startsWith("jdk.Socket"))
                .filter(event -> event.getThread().getJavaThreadId() == thread)
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(event -> event.getEventType().getName().equals("jdk.SocketRead") ? "r" : "w")
                .collect(Collectors.joining());
        return turns.split("rw", -1).length;
    }

    @Test
    void manyFoldersTakeAtMostTenRoundTrips() throws IOException {
        for (int number = 0; number < 12; number++) {
            other.demand("CREATE " + ImapCommand.quote(host.folder("Project " + number)));
        }
        for (int number = 0; number < 5; number++) {
            other.add(host.folder("Project " + number), "plan" + number, 9, "");
            other.flag(host.folder("Project " + number), "plan" + number, number == 0 ? "urgent" : "\\Seen");
        }
        receive("first", "second");

        assertThat(roundTripsOfASync()).isBetween(5, 10);
    }
}
