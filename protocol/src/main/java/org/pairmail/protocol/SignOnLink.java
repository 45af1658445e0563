package org.pairmail.protocol;

import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** Names a key server with single sign-on, and its keys. It holds no secret, and is the same for everyone. */
public record SignOnLink(URI kdc, String realmId, String tlsPin) {
    private static final String PREFIX = "pairmail:sign-on/";
    private static final int CHECK_LENGTH = 8;
    private static final Pattern START = Pattern.compile(PREFIX + "([0-9]+)/", Pattern.CASE_INSENSITIVE);

    private static final Pattern REST =
            Pattern.compile("([^/]{1,300})/([0-9a-f]{64})/([0-9a-f]{64})/([0-9a-f]{" + CHECK_LENGTH + "})");

    public static boolean isIn(String pasted) {
        return START.matcher(Invitation.unwrapped(pasted)).find();
    }

    /** Finds the link in pasted text, whatever stands around it and however it was wrapped. */
    public static SignOnLink parse(String pasted) throws Failure {
        String text = Invitation.unwrapped(pasted);
        Matcher start = START.matcher(text);
        if (!start.find()) {
            throw new Failure(ErrorCode.BAD_INVITATION, "this is not a sign-on link, which begins with " + PREFIX);
        }
        if (!start.group(1).equals("1")) {
            throw new Failure(ErrorCode.UNSUPPORTED_VERSION, "the link is from a newer Pairmail; update Pairmail");
        }
        Matcher rest = REST.matcher(text).region(start.end(), text.length());
        if (!rest.lookingAt() || !rest.group(4).equals(check(text.substring(rest.start(), rest.end(3))))) {
            throw new Failure(
                    ErrorCode.BAD_INVITATION, "the sign-on link is cut short or mistyped; copy the whole of it again");
        }
        return new SignOnLink(
                ServerUrl.parse(rest.group(1).replace("%5B", "[").replace("%5D", "]")), rest.group(2), rest.group(3));
    }

    /** One word that no shell treats specially. */
    public String toLine() {
        String fields = kdc.getRawAuthority().replace("[", "%5B").replace("]", "%5D") + "/" + realmId + "/" + tlsPin;
        return PREFIX + "1/" + fields + "/" + check(fields);
    }

    private static String check(String fields) {
        return Tokens.hash(fields).substring(0, CHECK_LENGTH);
    }

    /**
     * The path on the device to which the provider sends the browser back. Each key server has its own, and a device gives a
     * code only to the server whose path it came to. So a false server gets no code that a true one takes (RFC 9700, 4.4.2.2).
     */
    public String redirectPath() {
        return "/pairmail/" + tlsPin;
    }

    public URI redirect(int port) {
        return URI.create("http://127.0.0.1:" + port + redirectPath());
    }

    /** Ties the ID token to this key server, and to the device that made up the PKCE verifier. */
    public String nonce(String verifier) {
        return Tokens.hash("pairmail/1 sign-on " + realmId + " " + tlsPin + " " + verifier);
    }
}
