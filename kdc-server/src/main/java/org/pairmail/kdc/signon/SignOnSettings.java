package org.pairmail.kdc.signon;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;

/**
 * How single sign-on is set up. The names are part of the stored settings.
 *
 * @param devices the registration with which people enrol
 * @param console the one with which administrators sign in, if they may
 * @param ports those on a device that the provider accepts; empty for any
 */
public record SignOnSettings(
        Provider provider,
        Endpoints endpoints,
        Client devices,
        @Nullable Client console,
        List<Integer> ports) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** As the provider's discovery document gave them. */
    public record Endpoints(
            URI authorization,
            URI token,
            URI keys,
            @Nullable URI userInfo) {}

    /**
     * A registration at the provider.
     *
     * @param secret empty for a public client. In stored settings it is sealed
     */
    public record Client(String id, String secret) {
        @Override
        public String toString() {
            return "Client[" + id + ", hidden]";
        }
    }

    /** Empty while sign-on is off. */
    public static Optional<SignOnSettings> in(Transaction transaction) {
        return transaction
                .settings
                .get(Settings.Name.SIGN_ON)
                .filter(text -> !text.isEmpty())
                .map(SignOnSettings::parse);
    }

    public static boolean offersConsole(Transaction transaction) {
        return in(transaction).map(SignOnSettings::console).isPresent();
    }

    private static SignOnSettings parse(String text) {
        try {
            return JSON.readValue(text, SignOnSettings.class);
        } catch (JacksonException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String toText() throws IOException {
        return JSON.writeValueAsString(this);
    }
}
