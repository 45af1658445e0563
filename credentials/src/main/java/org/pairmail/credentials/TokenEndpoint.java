package org.pairmail.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.token.Tokens;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Asks an OAuth2 sign-in service for tokens. */
public final class TokenEndpoint {
    private static final int TIMEOUT_MILLIS = 30_000;

    private static final int MAX_BYTES = 1 << 20;

    private TokenEndpoint() {}

    /** Takes only HTTPS, or else this machine. */
    public static URI url(String typed) throws Failure {
        try {
            URI url = new URI(typed.strip());
            if (url.getHost() != null
                    && ("https".equals(url.getScheme())
                            || ("http".equals(url.getScheme()) && url.getHost().equals("127.0.0.1")))) {
                return url;
            }
            throw new URISyntaxException(typed, "not HTTPS");
        } catch (URISyntaxException e) {
            throw new Failure(
                    ErrorCode.BAD_URL,
                    "\"" + typed.replaceAll("\\p{C}", "?") + "\" is not the https:// URL of a sign-in service",
                    e);
        }
    }

    /** {@code advice} says what to do about a refusal that waiting will not mend. */
    public static Tokens request(TokenRequest asked, SSLSocketFactory sockets, Function<OAuthError, String> advice)
            throws Failure {
        return response(asked, sockets, advice).getTokens();
    }

    /** The same, with the fields beside the tokens, such as an ID token. */
    public static AccessTokenResponse response(
            TokenRequest asked, SSLSocketFactory sockets, Function<OAuthError, String> advice) throws Failure {
        HTTPRequest request = asked.toHTTPRequest();
        request.setSSLSocketFactory(sockets);
        request.setFollowRedirects(false);
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        String service = "the sign-in service " + request.getURI().getHost();
        HTTPResponse response;
        try {
            response = send(request);
            if (response.getStatusCode() == HTTPResponse.SC_OK) {
                return AccessTokenResponse.parse(response);
            }
        } catch (IOException e) {
            throw new Failure(
                    ErrorCode.MAIL_SERVER_ERROR, service + " did not answer (" + Failure.rootMessage(e) + ")", e);
        } catch (ParseException mightQuoteAToken) {
            throw new Failure(
                    ErrorCode.MAIL_SERVER_ERROR, "the answer of " + service + " cannot be read", mightQuoteAToken);
        }
        OAuthError error = errorIn(response, secretsIn(asked, request));
        // Without a code it is a proxy or a balancer that speaks, and the grant may be as good as ever.
        if (error.code().isEmpty() || error.isTemporary() || response.getStatusCode() >= 429) {
            throw new Failure(
                    ErrorCode.MAIL_SERVER_ERROR,
                    service + " is not available ("
                            + (error.code().isEmpty() ? "status " + response.getStatusCode() : error)
                            + "); try again later");
        }
        throw new Failure(
                ErrorCode.LOGIN_REFUSED,
                request.getURI().getHost() + " refused the sign-in (" + error + "); " + advice.apply(error));
    }

    /** Nimbus's own sending reads an answer of any length, for as long as it trickles in. */
    private static HTTPResponse send(HTTPRequest request) throws IOException {
        HttpURLConnection connection = request.toHttpURLConnection();
        try {
            HTTPResponse response = new HTTPResponse(connection.getResponseCode());
            response.setHeader("Content-Type", connection.getContentType());
            InputStream body =
                    response.getStatusCode() < 400 ? connection.getInputStream() : connection.getErrorStream();
            if (body != null) {
                response.setBody(read(body));
            }
            return response;
        } finally {
            connection.disconnect();
        }
    }

    private static String read(InputStream body) throws IOException {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TIMEOUT_MILLIS);
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        byte[] piece = new byte[8192];
        for (int count = body.read(piece); count >= 0; count = body.read(piece)) {
            all.write(piece, 0, count);
            if (all.size() > MAX_BYTES) {
                throw new IOException("it sent more than 1 MiB");
            }
            if (System.nanoTime() - end > 0) {
                throw new IOException("it took too long");
            }
        }
        return all.toString(UTF_8);
    }

    /** Nimbus's own reading drops line breaks, quotation marks and all letters outside ASCII from the description. */
    private static OAuthError errorIn(HTTPResponse response, List<String> secrets) {
        try {
            Map<String, Object> fields = JSONObjectUtils.parse(String.valueOf(response.getBody()));
            return OAuthError.of(fields.get("error"), fields.get("error_description"), secrets);
        } catch (ParseException notJson) {
            return new OAuthError("", "");
        }
    }

    private static List<String> secretsIn(TokenRequest asked, HTTPRequest request) {
        Map<String, List<String>> fields = URLUtils.parseParameters(request.getBody());
        return Stream.concat(
                        asked.getClientAuthentication() instanceof ClientSecretBasic basic
                                ? Stream.of(
                                        basic.toHTTPAuthorizationHeader(),
                                        basic.getClientSecret().getValue())
                                : Stream.<String>empty(),
                        Stream.of("assertion", "refresh_token", "client_secret", "code", "code_verifier")
                                .flatMap(name -> fields.getOrDefault(name, List.of()).stream()))
                .toList();
    }
}
