package org.pairmail.mailclient.service;

import org.pairmail.core.internal.support.Server;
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
    @Override
    public String toString() {
        return "Account[" + address + ", hidden]";
    }
}
