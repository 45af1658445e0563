package org.pairmail.protocol;

import java.util.Locale;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Why a key server turns a sign-in down. Only the word travels, since a device shows no stranger's sentences. */
public enum SignOnRefusal {
    NOT_CONFIRMED("the provider did not confirm the sign-in to the key server; try again, or tell your administrator"),
    STALE("your login at the provider is too old; sign out there, and try again"),
    OTHER_TENANT("that account is not one of your organisation's own; sign in with your work account"),
    UNVERIFIED("the provider has not verified that account's address; ask your administrator"),
    OTHER_ACCOUNT("you signed in with the account of another address; try again with the right one"),
    NOT_A_PERSON("that is not a person's own address in this realm; ask your administrator"),
    RENAMED("that account is known here under another address; ask your administrator"),
    DEVICE_REVOKED(
            "one of your devices was revoked, so signing in is no longer enough; make an invitation on another of"
                    + " your devices, or ask your administrator to rebind your address"),
    NEEDS_OWNER("that address has been in use, so signing in is not enough; make an invitation on a device that has it,"
            + " or ask your administrator to rebind it");

    private final String words;

    SignOnRefusal(String words) {
        this.words = words;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Failure failure() {
        return new Failure(ErrorCode.LOGIN_REFUSED, words);
    }
}
