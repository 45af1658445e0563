package org.pairmail.kdc;

import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.Settings;
import org.pairmail.kdc.store.Transaction;

/** A gateway, OAuth2 client or mail server that was given up does not come back, and no other is taken from the log. */
final class SettingReplay {
    private SettingReplay() {}

    /** Adds what it does to {@code repeated}. Returns whether the setting is now as the entry has it. */
    static boolean repeat(Kdc kdc, Transaction transaction, Actor actor, String detail, List<String> repeated) {
        String subject = detail.split(" ", 2)[0];
        if (detail.equals("directory off") && transaction.settings.offersDirectory()) {
            new Directory(kdc, actor).setOffered(transaction, false);
            repeated.add("turned the directory off");
            return true;
        }
        if (detail.matches(Move.LAST_PERIOD + "[0-9]{1,10}")) {
            long last = Long.parseLong(detail.substring(Move.LAST_PERIOD.length()));
            if (last <= transaction.settings.lastPeriod().orElse(Long.MAX_VALUE)) {
                new Move(kdc, actor).setLastPeriod(transaction, OptionalLong.of(last));
                repeated.add("made period " + last + " the last");
                return true;
            }
        }
        for (Settings.Name name : List.of(
                Settings.Name.GATEWAY,
                Settings.Name.GOOGLE_CLIENT,
                Settings.Name.MICROSOFT_CLIENT,
                Settings.Name.MAIL_SERVERS,
                Settings.Name.SIGN_ON,
                Settings.Name.MAILER,
                Settings.Name.CONSOLE_URL,
                Settings.Name.SCIM_TOKEN,
                Settings.Name.SCIM_OLD_MAIL,
                Settings.Name.SUCCESSOR)) {
            String value = transaction.settings.get(name).orElse("");
            if (subject.equals(name.name().toLowerCase(Locale.ROOT))
                    && !value.isEmpty()
                    && !detail.equals(subject + " " + value)) {
                transaction.settings.set(name, "");
                transaction.audit.add(actor, "configure", "", subject + " ");
                repeated.add("removed the setting " + subject + ", which was changed");
            }
        }
        return false;
    }
}
