package org.pairmail.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;

/**
 * All that bears on a command's work and holds for a whole process: the program, the time zone, the way to the network, and whom TLS
 * trusts. A command is handed only to a process in which all of it is the same.
 */
final class ProcessSettings {
    /** A preloaded library, such as torsocks's, can send connections another way. */
    private static final Set<String> VARIABLES =
            Set.of("PAIRMAIL_MAX_MAIL_MIB", "SSL_CERT_FILE", "LD_PRELOAD", "DYLD_INSERT_LIBRARIES");

    private static final String[] PROPERTY_PREFIXES = {
        "sun.jnu.encoding",
        "socksProxy",
        "https.proxy",
        "http.nonProxyHosts",
        "javax.net.ssl.",
        "jdk.tls.",
        "java.security.properties"
    };

    /** Two builds between releases have the same version. It is read at the start, since a newer jar may take the place of this one. */
    private final long built = ownJar().toFile().lastModified();

    /** It may hold a proxy's password. */
    String describe() throws IOException {
        Map<String, Object> settings = new TreeMap<>();
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            if (VARIABLES.contains(variable.getKey())
                    || variable.getKey().toLowerCase(Locale.ROOT).endsWith("_proxy")) {
                settings.put(variable.getKey(), variable.getValue());
            }
        }
        for (String name : System.getProperties().stringPropertyNames()) {
            for (String prefix : PROPERTY_PREFIXES) {
                if (name.startsWith(prefix)) {
                    settings.put(name, System.getProperty(name));
                }
            }
        }
        settings.put("version", Pairmail.version());
        settings.put("built", built);
        settings.put("zone", TimeZone.getDefault().getID());
        Path network = Path.of("/proc/self/ns/net");
        if (Files.isSymbolicLink(network)) {
            settings.put("network", Files.readSymbolicLink(network));
        }
        return settings.toString();
    }

    private static Path ownJar() {
        return Path.of(URI.create(Pairmail.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }
}
