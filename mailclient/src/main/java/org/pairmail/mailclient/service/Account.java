package org.pairmail.mailclient.service;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.pairmail.core.internal.io.SavedText;
import org.pairmail.core.internal.support.Failure;

/**
 * A mailbox at a provider.
 *
 * @param name shown beside the address; may be empty
 * @param authorities certificates in PEM to trust besides the system's; may be empty
 */
public record Account(
        String address, String name, String user, String password, Server imap, Server smtp, String authorities) {
    private static final int MAX_CERTIFICATE_FILE_BYTES = 1 << 20;

    /** Reads a file of certificates, in PEM or DER, for {@link #authorities}. */
    public static String readAuthorities(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_CERTIFICATE_FILE_BYTES);
        }
        String text = SavedText.decode(bytes);
        if (text.contains("-----BEGIN")) {
            // Only certificates are kept: the file may hold the server's private key too.
            bytes = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
                    .matcher(text)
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
            throw new Failure("bad-file", file + " holds no certificate in PEM or DER");
        }
    }

    static Collection<? extends Certificate> certificatesIn(byte[] bytes) throws CertificateException {
        return CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(bytes));
    }

    @Override
    public String toString() {
        return "Account[" + address + ", hidden]";
    }
}
