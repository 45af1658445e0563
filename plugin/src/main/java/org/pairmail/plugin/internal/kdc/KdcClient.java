package org.pairmail.plugin.internal.kdc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Options;
import org.pairmail.core.Outcome;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.Invitation;

/** Fetches keys, and accepts none that is not the pinned realm's key for the device's own address. */
public final class KdcClient {
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int READ_TIMEOUT_MILLIS = 30_000;
    private static final int MAX_REPLY_BYTES = 16 << 20;

    private final Device device;
    private final Options options;

    public KdcClient(Device device, Options options) {
        this.device = device;
        this.options = options;
    }

    /** Uses the invitation up, and returns the current keys. */
    public MemberKey enrol(Invitation invitation) throws IOException {
        return request(
                "/v1/enrol",
                invitation.secret(),
                "the key server refused the invitation: it is wrong, used or expired; ask for a new one");
    }

    public MemberKey fetch(long period) throws IOException {
        MemberKey key = request(
                "/v1/keys/" + period, null, "the key server no longer serves this device; ask your administrator");
        if (!key.periods().equals(Set.of(period))) {
            throw untrusted("it sent a key of another period");
        }
        return key;
    }

    private MemberKey request(String path, @Nullable String body, String whenRefused) throws IOException {
        Reply reply = exchange(path, body);
        switch (reply.status) {
            case 200 -> {
                MemberKey key = MemberKey.parse(reply.text, options);
                if (!key.realm().id().equals(device.realmId())
                        || !key.address().toString().equals(device.address())) {
                    throw untrusted("it sent a key of another realm or address");
                }
                return key;
            }
            case 403 -> throw new Failure("refused", whenRefused);
            case 409 ->
                throw new Failure(
                        Outcome.MISSING_PERIOD_KEY.code(),
                        "the key server has no key for that time; the clock of this computer or of the sender's may"
                                + " be wrong");
            default ->
                throw new Failure(
                        "kdc-error",
                        "the key server answered with status " + reply.status + "; tell your administrator");
        }
    }

    private static final class Reply {
        final int status;
        final String text;

        Reply(HttpsURLConnection connection) throws IOException {
            status = connection.getResponseCode();
            text = status == 200 ? new String(connection.getInputStream().readNBytes(MAX_REPLY_BYTES), UTF_8) : "";
        }
    }

    private Reply exchange(String path, @Nullable String body) throws IOException {
        HttpsURLConnection connection =
                (HttpsURLConnection) device.kdc().resolve(path).toURL().openConnection();
        AtomicBoolean wrongHost = new AtomicBoolean();
        connection.setSSLSocketFactory(PinnedTrust.socketsFor(device.tlsPin()));
        // The JDK asks this only after its own check of the name has failed. The JVM's default might say yes.
        connection.setHostnameVerifier((host, session) -> {
            wrongHost.set(true);
            return false;
        });
        connection.setInstanceFollowRedirects(false);
        connection.setUseCaches(false);
        connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        connection.setReadTimeout(READ_TIMEOUT_MILLIS);
        connection.setRequestProperty("Authorization", "Bearer " + device.credential());
        try {
            if (body != null) {
                connection.setRequestProperty("Content-Type", "text/plain");
                connection.setDoOutput(true);
                connection.getOutputStream().write(body.getBytes(US_ASCII));
            }
            return new Reply(connection);
        } catch (IOException e) {
            if (wrongHost.get()) {
                throw untrusted("its certificate is for another host name");
            }
            if (Failure.hasCause(e, CertificateException.class)) {
                throw untrusted(Failure.rootMessage(e));
            }
            throw new Failure(
                    "kdc-unreachable",
                    "the key server " + device.kdc() + " did not answer (" + Failure.rootMessage(e)
                            + "); try again later");
        } finally {
            connection.disconnect();
        }
    }

    private Failure untrusted(String reason) {
        return new Failure(
                "untrusted-server",
                device.kdc() + " is not the key server that invited you: " + reason + "; tell your administrator");
    }
}
