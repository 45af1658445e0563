package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Curve;
import org.pairmail.protocol.KdcProtocol;
import org.pairmail.protocol.client.PinnedSocketFactory;
import org.pairmail.serving.OwnCertificate;

/** TLS 1.2 is for identity providers, and never involves the key that devices pin. */
class OlderTlsIT {
    private static final String GCM = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256";
    private static KeyServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Needs.program("openssl", "openssl");
        String request = "openssl req -x509 -nodes -subj /CN=provider-facing -newkey rsa:2048 -keyout key -out cert";
        Run.of(new ProcessBuilder(request.split(" ")).directory(folder.toFile()), new byte[0])
                .succeeds();
        server = new KeyServer(folder, "example.test", Curve.A512, Optional.empty());
        server.stop();
        server.certificate =
                Optional.of(new OwnCertificate(folder.resolve("cert"), folder.resolve("key"), server.problems::add));
        server.start();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    /** Returns the subject of the certificate that it was shown. */
    private static String handshake(KeyServer with, String suite, String protocol) throws IOException {
        try (SSLSocket socket = (SSLSocket) new PinnedSocketFactory(pin -> true)
                .createSocket(new Socket(with.url().getHost(), with.url().getPort()), "localhost", 0, true)) {
            SSLParameters parameters = new SSLParameters(new String[] {suite}, new String[] {"TLSv1.2"});
            parameters.setApplicationProtocols(new String[] {protocol});
            socket.setSSLParameters(parameters);
            socket.startHandshake();
            return ((X509Certificate) socket.getSession().getPeerCertificates()[0])
                    .getSubjectX500Principal()
                    .getName();
        }
    }

    @Test
    void aProviderGetsTheAdministratorsCertificate() throws IOException {
        assertThat(handshake(server, GCM, "http/1.1")).isEqualTo("CN=provider-facing");
    }

    @Test
    void aSuiteWithoutAuthenticatedEncryptionIsRefused() {
        assertThatThrownBy(() -> handshake(server, "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256", "http/1.1"))
                .isInstanceOf(SSLException.class);
    }

    @Test
    void thePinnedKeyCannotBeAskedFor() {
        assertThatThrownBy(() -> handshake(server, GCM.replace("RSA", "ECDSA"), KdcProtocol.PINNED))
                .isInstanceOf(SSLException.class);
    }

    @Test
    void aDeviceStillGetsThePinnedKey() throws IOException {
        assertThat(server.client("ann").memberStatus().holdings()).hasSize(1);
    }

    @Test
    void aServerWithOnlyThePinnedKeyRefusesIt(@TempDir Path folder) throws IOException {
        try (KeyServer bare = new KeyServer(folder, "example.test", Curve.A512, Optional.empty())) {
            assertThatThrownBy(() -> handshake(bare, GCM.replace("RSA", "ECDSA"), "http/1.1"))
                    .isInstanceOf(SSLException.class);
        }
    }
}
