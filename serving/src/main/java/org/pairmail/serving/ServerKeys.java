package org.pairmail.serving;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.pairmail.protocol.KdcProtocol;
import org.pairmail.support.StartTls;

/**
 * Picks the certificate for each handshake. Devices ask by ALPN for the lasting key that they have pinned, so no
 * renewal can lock one out and no authority can pose as the server. Everyone else gets the administrator's certificate.
 */
public final class ServerKeys extends X509ExtendedKeyManager {
    private static final String LATEST = "TLSv1.3";
    private static final List<String> PROTOCOLS = List.of(KdcProtocol.PINNED, "http/1.1");

    private final OwnCertificate.Identity pinned;
    private final Optional<OwnCertificate> own;

    /** The JDK asks for the alias, the key and the chain in turn, and a renewal must not come between them. */
    private static final ThreadLocal<OwnCertificate.Identity> CHOSEN = new ThreadLocal<>();

    public ServerKeys(KeyPair lasting, List<String> hosts, Optional<OwnCertificate> own) throws IOException {
        pinned = new OwnCertificate.Identity(
                lasting.getPrivate(), List.of(SelfSignedCertificates.certificate(lasting, hosts)));
        this.own = own;
    }

    public SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance(LATEST);
            context.init(new KeyManager[] {this}, new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK has no TLS 1.3", e);
        }
    }

    /**
     * TLS 1.3, and with the administrator's certificate also 1.2, which some identity providers need. The lasting key never
     * signs in 1.2, where a client chooses how the signed bytes begin.
     */
    SslContextFactory.Server forJetty() {
        SslContextFactory.Server tls = new SslContextFactory.Server() {
            @Override
            public void customize(SSLEngine engine) {
                super.customize(engine);
                engine.setHandshakeApplicationProtocolSelector(ServerKeys::protocolFor);
            }
        };
        tls.setSslContext(context());
        tls.setIncludeProtocols(own.isPresent() ? new String[] {LATEST, "TLSv1.2"} : new String[] {LATEST});
        tls.setIncludeCipherSuites(StartTls.SUITES);
        tls.setRenegotiationAllowed(false);
        tls.setSslSessionCacheSize(1000);
        return tls;
    }

    /** Null ends the handshake. */
    private static @Nullable String protocolFor(SSLEngine handshake, List<String> offered) {
        if (offered.contains(KdcProtocol.PINNED)
                && !handshake.getHandshakeSession().getProtocol().equals(LATEST)) {
            return null;
        }
        return PROTOCOLS.stream().filter(offered::contains).findFirst().orElse("");
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal @Nullable [] issuers, SSLEngine engine) {
        return choose(keyType, KdcProtocol.PINNED.equals(engine.getHandshakeApplicationProtocol()));
    }

    private @Nullable String choose(String keyType, boolean lasting) {
        OwnCertificate.Identity identity =
                lasting ? pinned : own.map(OwnCertificate::current).orElse(pinned);
        CHOSEN.set(identity);
        return identity.key().getAlgorithm().equals(keyType) ? "chosen" : null;
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return requireNonNull(CHOSEN.get()).key();
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return requireNonNull(CHOSEN.get()).chain().toArray(X509Certificate[]::new);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return choose(keyType, false);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }
}
