package org.pairmail.kdc.http;

import java.io.IOException;
import java.util.regex.Pattern;
import org.pairmail.kdc.SignOn;
import org.pairmail.protocol.SignOnOffer;

/** What a device asks for single sign-on. */
final class SignOnRoutes {
    private static final Pattern CODE = Pattern.compile("[!-~]{1,8192}");
    private static final Pattern VERIFIER = Pattern.compile("[0-9a-f]{64}");
    private static final Pattern PORT = Pattern.compile("[1-9][0-9]{0,4}");

    private final SignOn signOn;

    SignOnRoutes(SignOn signOn) {
        this.signOn = signOn;
    }

    String offer(ApiRequest request) throws IOException {
        return signOn.offer(request.source).map(SignOnOffer::toText).orElse("off\n");
    }

    /** Throws unless the fields are fit to be redeemed. */
    static String check(ApiRequest request) throws ApiRequest.Malformed {
        request.requiredAddress();
        request.field("verifier", VERIFIER);
        request.field("port", PORT);
        return request.field("code", CODE);
    }

    String redeem(ApiRequest request) throws IOException, ApiRequest.Malformed {
        return signOn.redeem(
                                request.source,
                                request.requiredAddress(),
                                request.field("code"),
                                request.field("verifier"),
                                Integer.parseInt(request.field("port")))
                        .toLine()
                + "\n";
    }
}
