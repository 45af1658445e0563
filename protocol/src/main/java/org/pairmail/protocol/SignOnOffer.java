package org.pairmail.protocol;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.core.io.FieldFile;
import org.pairmail.core.io.MalformedFileException;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * What a key server with single sign-on tells anyone who asks.
 *
 * @param provider the issuer's host. Key servers with the same one trust the same party
 * @param authorization where the browser goes
 * @param maxAge the seconds after which the provider is to ask for the login again, or 0 if it takes no such wish
 * @param ports those on the device that the provider accepts; empty for any
 */
public record SignOnOffer(
        String realmId,
        String tlsPin,
        String provider,
        URI authorization,
        String client,
        int maxAge,
        List<Integer> ports) {
    public static final String PATH = "/v1/sign-on";
    public static final int MAX_PORTS = 10;

    /** The form of a provider. */
    public static final String PROVIDER = "[-A-Za-z0-9.:]{1,300}";

    /** Before the provider, in what a holder says of how it came to serve a device. */
    public static final String ADMITTED_BY = "sign-on:";

    public String toText() {
        return "realm " + realmId + "\ntls-pin " + tlsPin + "\nprovider " + provider + "\nauthorization "
                + authorization + "\nclient " + client + "\nmax-age " + maxAge + "\n"
                + ports.stream().map(port -> "port " + port + "\n").collect(Collectors.joining());
    }

    public static SignOnOffer parse(String text) throws Failure {
        FieldFile fields = new FieldFile(
                text, Set.of("realm", "tls-pin", "provider", "authorization", "client", "max-age", "port"));
        try {
            List<Integer> ports = new ArrayList<>();
            for (FieldFile.Entry port :
                    fields.all("port").stream().limit(MAX_PORTS).toList()) {
                ports.add((int) port.decimalUpTo(0xffff));
            }
            return new SignOnOffer(
                    shaped(fields, "realm", "[0-9a-f]{64}"),
                    shaped(fields, "tls-pin", "[0-9a-f]{64}"),
                    shaped(fields, "provider", PROVIDER),
                    // The system opens this, and would open other schemes with other programs.
                    new URI(shaped(
                            fields,
                            "authorization",
                            "(https://[-A-Za-z0-9.]+|http://127\\.0\\.0\\.1)(:[0-9]+)?(/[!-~&&[^#]]{0,1000})?")),
                    shaped(fields, "client", "[!-~]{1,300}"),
                    (int) fields.one("max-age").decimalUpTo(Integer.MAX_VALUE),
                    ports);
        } catch (MalformedFileException | URISyntaxException e) {
            throw new Failure(
                    ErrorCode.KDC_ERROR,
                    "what the key server says of its sign-on cannot be read; tell your administrator",
                    e);
        }
    }

    private static String shaped(FieldFile fields, String name, String shape) throws MalformedFileException {
        FieldFile.Entry entry = fields.one(name);
        if (!entry.text().matches(shape)) {
            throw entry.error("it has the wrong form");
        }
        return entry.text();
    }
}
