package org.pairmail.support;

import java.io.IOException;
import java.net.Socket;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** The server's side of STARTTLS. SubEtha's own turns on every protocol and suite, and looks up the client's name. */
public final class StartTls {
    /** Those of TLS 1.3, and those of 1.2 with forward secrecy and authenticated encryption. */
    public static final String SUITES =
            "TLS_(ECDHE_(ECDSA|RSA)_WITH_)?(AES_(128|256)_GCM|CHACHA20_POLY1305)_SHA(256|384)";

    private StartTls() {}

    public static SSLSocket over(Socket plain, SSLContext context) throws IOException {
        SSLSocket tls = (SSLSocket) context.getSocketFactory().createSocket(plain, null, true);
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
        parameters.setCipherSuites(Stream.of(parameters.getCipherSuites())
                .filter(suite -> suite.matches(SUITES))
                .toArray(String[]::new));
        tls.setSSLParameters(parameters);
        return tls;
    }
}
