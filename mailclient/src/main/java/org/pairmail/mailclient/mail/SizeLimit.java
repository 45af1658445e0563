package org.pairmail.mailclient.mail;

import org.pairmail.core.internal.support.Failure;
import org.pairmail.plugin.internal.mime.MailSize;

/** The limit on one mail, which {@code PAIRMAIL_MAX_MAIL_MIB} sets. */
public final class SizeLimit {
    private SizeLimit() {}

    /** In bytes. */
    public static int ofMail() throws Failure {
        String setting =
                System.getenv().getOrDefault("PAIRMAIL_MAX_MAIL_MIB", "").strip();
        if (setting.isEmpty()) {
            return MailSize.DEFAULT_LIMIT;
        }
        if (!setting.matches("[1-9][0-9]{0,3}") || Integer.parseInt(setting) > 2047) {
            throw new Failure("bad-setting", "PAIRMAIL_MAX_MAIL_MIB must be a whole number from 1 to 2047");
        }
        return Integer.parseInt(setting) << 20;
    }
}
