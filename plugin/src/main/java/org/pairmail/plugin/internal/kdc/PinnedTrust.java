package org.pairmail.plugin.internal.kdc;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.pairmail.core.internal.support.Tokens;

/**
 * Trusts one TLS key, and no authority. Because this is no {@code X509ExtendedTrustManager}, the JDK adds its own
 * checks of the algorithms.
 */
final class PinnedTrust implements X509TrustManager {
    private final String pin;

    private PinnedTrust(String pin) {
        this.pin = pin;
    }

    static SSLSocketFactory socketsFor(String pin) {
        try {
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(null, new TrustManager[] {new PinnedTrust(pin)}, null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK has no TLS 1.3", e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        if (!Tokens.pinOf(chain[0].getPublicKey()).equals(pin)) {
            throw new CertificateException("its TLS key is not the one in the invitation");
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("only servers are pinned");
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
