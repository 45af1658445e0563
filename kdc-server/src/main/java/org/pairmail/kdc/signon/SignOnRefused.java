package org.pairmail.kdc.signon;

import java.io.IOException;
import org.pairmail.protocol.SignOnRefusal;

/** A sign-in that is turned down. Its message is for the administrator, and holds no token. */
public final class SignOnRefused extends IOException {
    private static final long serialVersionUID = 1;

    public final SignOnRefusal refusal;

    public SignOnRefused(SignOnRefusal refusal, String detail) {
        super(detail);
        this.refusal = refusal;
    }
}
