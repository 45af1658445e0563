package org.pairmail.engine.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.util.MultivaluedMapUtils;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.pairmail.credentials.OAuthError;
import org.pairmail.engine.mail.Progress;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** A port on loopback, to which the user's own browser brings the code of one sign-in (RFC 8252). */
final class LoopbackRedirect implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    final State state = new State();

    private final BlockingQueue<Answer> answers = new ArrayBlockingQueue<>(1);
    private final HttpServer listener;
    private final String path;

    /** What the browser brought back. The query is kept, since Nimbus drops much of an error's description. */
    private record Answer(AuthorizationResponse response, Map<String, List<String>> query) {
        Failure refusal() {
            OAuthError error = OAuthError.of(
                    MultivaluedMapUtils.getFirstValue(query, "error"),
                    MultivaluedMapUtils.getFirstValue(query, "error_description"),
                    List.of());
            return new Failure(
                    error.isTemporary() ? ErrorCode.MAIL_SERVER_ERROR : ErrorCode.LOGIN_REFUSED,
                    "the sign-in was refused (" + error + ")"
                            + (error.blamesClient() ? "; " + SignIn.CHECK_CLIENT : ""));
        }
    }

    /** On the first of the ports that is free, or with none on any. An answer at another path is not taken. */
    LoopbackRedirect(String path, List<Integer> ports) throws IOException {
        this.path = path;
        listener = listenOn(ports.isEmpty() ? List.of(0) : ports);
        listener.createContext("/", this::receive);
        listener.start();
    }

    private static HttpServer listenOn(List<Integer> ports) throws IOException {
        for (int i = 0; ; i++) {
            try {
                return HttpServer.create(
                        new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), ports.get(i)), 0);
            } catch (BindException taken) {
                if (i == ports.size() - 1) {
                    throw new Failure(
                            ErrorCode.CANNOT_LISTEN,
                            "the sign-in needs one of the ports " + ports
                                    + " on this computer, and other programs have them",
                            taken);
                }
            }
        }
    }

    URI uri() {
        return URI.create("http://127.0.0.1:" + listener.getAddress().getPort() + path);
    }

    AuthorizationCode awaitCode(Progress waiting) throws IOException {
        Answer answer = await(waiting);
        if (!answer.response.indicatesSuccess()) {
            throw answer.refusal();
        }
        return answer.response.toSuccessResponse().getAuthorizationCode();
    }

    @Override
    public void close() {
        listener.stop(0);
    }

    /** Any page or program on this machine can call the port, but only the provider knows the state. */
    private void receive(HttpExchange exchange) throws IOException {
        Optional<AuthorizationResponse> answer;
        try {
            answer = Optional.of(AuthorizationResponse.parse(uri().resolve(exchange.getRequestURI())))
                    .filter(parsed -> path.equals(exchange.getRequestURI().getRawPath())
                            && state.equals(parsed.getState())
                            && (!parsed.indicatesSuccess()
                                    || parsed.toSuccessResponse().getAuthorizationCode() != null));
        } catch (ParseException e) {
            answer = Optional.empty();
        }
        try (exchange) {
            byte[] page = answer.map(response -> response.indicatesSuccess()
                            ? "You can close this page and go back to Pairmail."
                            : "The sign-in was refused. Pairmail shows why.")
                    .orElse("This is not the sign-in that Pairmail is waiting for.")
                    .getBytes(UTF_8);

            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(answer.isPresent() ? 200 : 400, page.length);
            exchange.getResponseBody().write(page);
        } finally {
            answer.map(response -> new Answer(
                            response,
                            URLUtils.parseParameters(exchange.getRequestURI().getRawQuery())))
                    .ifPresent(answers::offer);
        }
    }

    private Answer await(Progress waiting) throws IOException {
        try {
            for (long millis = 0; millis < PATIENCE.toMillis(); millis += 200) {
                Answer answer = answers.poll(200, TimeUnit.MILLISECONDS);
                if (answer != null) {
                    return answer;
                }
                waiting.at(0, 0);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Failure(ErrorCode.LOGIN_REFUSED, "the sign-in was not finished in the browser; try again");
    }
}
