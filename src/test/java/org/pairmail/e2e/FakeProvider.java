package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.kdc.signon.Provider;
import org.pairmail.kdc.signon.SignOnSettings.Client;
import org.pairmail.support.Tokens;

/** An OpenID Connect provider on loopback, at which one account at a time is logged in. It takes any redirect, as Google does. */
final class FakeProvider implements AutoCloseable {
    static final String CLIENT = "pairmail";
    static final String CONSOLE = "pairmail-console";

    /** In place of a claim that is left out. */
    static final Object ABSENT = Optional.empty();

    private static final RSAKey KEY = newKey();

    /** Of the next ID token, over the usual ones. */
    final Map<String, Object> claims = new ConcurrentHashMap<>();

    final Map<String, Object> userInfo = new ConcurrentHashMap<>();
    volatile String secret = "";
    volatile Function<JWTClaimsSet, String> signer = token -> sign(token, KEY);

    /** Whether a code is good only with the redirect that it was sent to, as OAuth2 demands. */
    volatile boolean checksRedirect = true;

    private final Map<String, Map<String, String>> requests = new ConcurrentHashMap<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    FakeProvider() throws IOException {
        server.createContext(
                "/.well-known/openid-configuration",
                exchange -> reply(
                        exchange,
                        200,
                        Map.of(
                                "issuer", issuer(),
                                "authorization_endpoint", issuer() + "/authorize",
                                "token_endpoint", issuer() + "/token",
                                "userinfo_endpoint", issuer() + "/userinfo",
                                "jwks_uri", issuer() + "/keys",
                                "subject_types_supported", List.of("public"))));
        server.createContext("/keys", exchange -> reply(exchange, 200, new JWKSet(KEY).toJSONObject()));
        server.createContext(
                "/userinfo",
                exchange -> reply(
                        exchange,
                        "Bearer access".equals(exchange.getRequestHeaders().getFirst("Authorization")) ? 200 : 401,
                        userInfo));
        server.createContext("/authorize", exchange -> {
            exchange.getResponseHeaders()
                    .set("Location", answerTo(exchange.getRequestURI()).toString());
            reply(exchange, 302, Map.of());
        });
        server.createContext("/token", this::token);
        server.start();
    }

    static RSAKey newKey() {
        try {
            return new RSAKeyGenerator(2048).keyID("1").generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    static String sign(JWTClaimsSet token, RSAKey key) {
        try {
            SignedJWT signed = new SignedJWT(
                    new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("1").build(), token);
            signed.sign(new RSASSASigner(key));
            return signed.serialize();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    String issuer() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    SignOnSetup.Registration registration() throws IOException {
        return registration(Provider.other(issuer(), ""));
    }

    SignOnSetup.Registration registration(Provider kind) {
        return new SignOnSetup.Registration(
                kind, new Client(CLIENT, secret), Optional.of(new Client(CONSOLE, secret)), List.of());
    }

    /** It also ends whatever fault a test has set. */
    void logIn(String subject, String email) {
        claims.clear();
        claims.putAll(Map.of("sub", subject, "email", email, "email_verified", true));
        userInfo.clear();
        userInfo.put("sub", subject);
        signer = token -> sign(token, KEY);
        checksRedirect = true;
    }

    /** Where the browser is sent from that page. */
    URI answerTo(URI page) {
        Map<String, String> asked = fieldsOf(page.getRawQuery());
        String code = Tokens.random(8);
        requests.put(code, asked);
        return URI.create(asked.get("redirect_uri") + "?code=" + code + "&state=" + asked.get("state"));
    }

    /** As a browser does. Returns the last status. */
    static int visit(URI page) {
        try {
            HttpURLConnection connection = (HttpURLConnection) page.toURL().openConnection(Proxy.NO_PROXY);
            int status = connection.getResponseCode();
            connection.disconnect();
            return status;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void token(HttpExchange exchange) throws IOException {
        Map<String, String> given =
                fieldsOf(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        Map<String, String> asked = requests.remove(given.get("code"));
        String challenge = Tokens.base64(HexFormat.of().parseHex(Tokens.hash(given.get("code_verifier"))));
        if (asked == null
                || !challenge.equals(asked.get("code_challenge"))
                || (checksRedirect && !given.get("redirect_uri").equals(asked.get("redirect_uri")))) {
            reply(exchange, 400, Map.of("error", "invalid_grant"));
        } else if (!isClient(exchange, given, asked.get("client_id"))) {
            reply(exchange, 401, Map.of("error", "invalid_client", "error_description", "not " + secretIn(exchange)));
        } else {
            reply(
                    exchange,
                    200,
                    Map.of(
                            "token_type",
                            "Bearer",
                            "access_token",
                            "access",
                            "id_token",
                            signer.apply(claimsFor(asked))));
        }
    }

    /** Some providers quote it in their refusal. */
    private static String secretIn(HttpExchange exchange) {
        String header = Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "");
        return new String(Base64.getDecoder().decode(header.replace("Basic ", "")), UTF_8);
    }

    private boolean isClient(HttpExchange exchange, Map<String, String> given, String client) {
        return secret.isEmpty()
                ? client.equals(given.get("client_id"))
                : Objects.equals(
                        exchange.getRequestHeaders().getFirst("Authorization"),
                        "Basic " + Base64.getEncoder().encodeToString((client + ":" + secret).getBytes(UTF_8)));
    }

    private JWTClaimsSet claimsFor(Map<String, String> asked) {
        long now = Instant.now().getEpochSecond();
        Map<String, Object> all = new HashMap<>(Map.of(
                "iss",
                issuer(),
                "aud",
                asked.get("client_id"),
                "nonce",
                asked.get("nonce"),
                "iat",
                now,
                "exp",
                now + 3600));
        if (asked.containsKey("max_age")) {
            all.put("auth_time", now);
        }
        all.putAll(claims);
        all.values().removeIf(ABSENT::equals);
        JWTClaimsSet.Builder token = new JWTClaimsSet.Builder();
        all.forEach(token::claim);
        return token.build();
    }

    static Map<String, String> fieldsOf(String form) {
        Map<String, String> fields = new HashMap<>();
        URLUtils.parseParameters(form).forEach((name, values) -> fields.put(name, values.get(0)));
        return fields;
    }

    private static void reply(HttpExchange exchange, int status, Map<String, Object> fields) throws IOException {
        byte[] json = JSONObjectUtils.toJSONString(fields).getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, json.length);
        exchange.getResponseBody().write(json);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
