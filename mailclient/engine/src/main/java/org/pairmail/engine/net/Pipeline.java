package org.pairmail.engine.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.angus.mail.iap.Argument;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.iap.Response;
import org.jspecify.annotations.Nullable;

/** Sends many commands without waiting for each answer (RFC 3501, section 5.5). */
final class Pipeline {
    /** So much fits into the network's buffers, so that sending never waits for a server that waits for its answers to be read. */
    private static final int BYTES_AT_A_TIME = 32 << 10;

    private static final int OVERHEAD_BYTES = 40;

    private final AngusImapSession session;
    private final List<Request> requests = new ArrayList<>();

    /** One command, and once it has run, what came between the verdict before it and its own. */
    static final class Request {
        final List<Response> responses = new ArrayList<>();
        private final String text;
        private final @Nullable Argument more;
        private final int length;
        private boolean accepted;

        private Request(String text, @Nullable Argument more, int length) {
            this.text = text;
            this.more = more;
            this.length = length + OVERHEAD_BYTES;
        }

        boolean isAccepted() {
            return accepted;
        }
    }

    Pipeline(AngusImapSession session) {
        this.session = session;
    }

    /** Any other name might be sent as a literal, which waits for the server's leave. */
    static boolean takes(String folder) {
        return folder.length() <= 200 && folder.chars().noneMatch(Character::isISOControl);
    }

    Request add(String command) {
        return add(new Request(command, null, command.length()));
    }

    /** For a folder that it {@link #takes}. */
    Request add(String verb, String folder, String... words) {
        Argument more = session.folderArgument(folder);
        Stream.of(words).forEach(more::writeAtom);
        return add(new Request(verb, more, (verb + folder + String.join(" ", words)).getBytes(UTF_8).length));
    }

    private Request add(Request request) {
        requests.add(request);
        return request;
    }

    /** A refusal of one command is no failure, unless the server asks the whole account to wait. */
    void run() throws IOException {
        int next = 0;
        while (next < requests.size()) {
            Map<String, Request> open = new HashMap<>();
            List<Response> verdicts = new ArrayList<>();
            try {
                for (int bytes = 0; next < requests.size() && bytes < BYTES_AT_A_TIME; next++) {
                    Request request = requests.get(next);
                    open.put(session.protocol.writeCommand(request.text, request.more), request);
                    bytes += request.length;
                }
                readAnswers(open, verdicts);
            } catch (IOException | ProtocolException broken) {
                verdicts.add(Response.byeResponse(broken));
            }
            for (Response verdict : verdicts) {
                session.checkForTheAccount(verdict);
            }
        }
    }

    private void readAnswers(Map<String, Request> open, List<Response> verdicts) throws IOException {
        List<Response> pending = new ArrayList<>();
        boolean whole = true;
        while (!open.isEmpty()) {
            Response response;
            try {
                response = session.protocol.readResponse();
            } catch (ProtocolException unreadable) {
                whole = false;
                continue;
            }
            if (response.isBYE()) {
                verdicts.add(response);
                return;
            }
            pending.add(response);
            Request answered = response.isTagged() ? open.remove(response.getTag()) : null;
            if (answered != null) {
                answered.responses.addAll(pending);
                answered.accepted = whole && response.isOK();
                verdicts.add(response);
                pending.clear();
                whole = true;
            }
        }
    }
}
