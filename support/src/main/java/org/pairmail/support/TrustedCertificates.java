package org.pairmail.support;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.pairmail.core.io.SavedText;

/** Certificates that a user chooses to trust, kept as PEM. */
public final class TrustedCertificates {
    private static final int MAX_FILE_BYTES = 1 << 20;
    static final Pattern BLOCK = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

    private TrustedCertificates() {}

    /** Reads a file of certificates in PEM or DER. */
    public static String read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return parse(in.readNBytes(MAX_FILE_BYTES), file.toString());
        }
    }

    /** {@code source} names the file in an error. */
    public static String parse(byte[] content, String source) throws IOException {
        byte[] bytes = content;
        String text = SavedText.decode(bytes);
        if (text.contains("-----BEGIN")) {
            // Only certificates are kept: the file may hold the server's private key too.
            bytes = BLOCK.matcher(text)
                    .results()
                    .flatMap(block -> block.group().lines())
                    .map(String::strip)
                    .collect(Collectors.joining("\n"))
                    .getBytes(US_ASCII);
        }
        try {
            StringBuilder pem = new StringBuilder();
            for (Certificate certificate : certificatesIn(bytes)) {
                pem.append("-----BEGIN CERTIFICATE-----\n")
                        .append(Base64.getMimeEncoder().encodeToString(certificate.getEncoded()))
                        .append("\n-----END CERTIFICATE-----\n");
            }
            if (pem.isEmpty()) {
                throw new CertificateException();
            }
            return pem.toString();
        } catch (CertificateException e) {
            throw new Failure(ErrorCode.BAD_FILE, source + " holds no certificate in PEM or DER", e);
        }
    }

    public static List<Certificate> certificatesIn(String pem) throws CertificateException {
        return certificatesIn(pem.getBytes(US_ASCII));
    }

    private static List<Certificate> certificatesIn(byte[] bytes) throws CertificateException {
        return List.copyOf(
                CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(bytes)));
    }

    /** A trust store in memory. */
    public static KeyStore store(String pem, List<? extends Certificate> more)
            throws GeneralSecurityException, IOException {
        List<Certificate> all = new ArrayList<>(certificatesIn(pem));
        all.addAll(more);
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (int i = 0; i < all.size(); i++) {
            store.setCertificateEntry("authority" + i, all.get(i));
        }
        return store;
    }
}
