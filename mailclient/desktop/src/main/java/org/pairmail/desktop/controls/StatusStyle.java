package org.pairmail.desktop.controls;

import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.engine.mail.Protection;

/** The icon and colour of each level of protection. The icons differ too, for those who see no colour. */
public record StatusStyle(Ikon icon, String tone) {
    public static StatusStyle of(Protection.Level level) {
        return switch (level) {
            case VERIFIED -> new StatusStyle(Feather.LOCK, "good");
            case VERIFIED_EXTERNAL -> new StatusStyle(Feather.GLOBE, "good");
            case UNVERIFIED -> new StatusStyle(Feather.ALERT_TRIANGLE, "doubtful");
            case GUEST -> new StatusStyle(Feather.HELP_CIRCLE, "doubtful");
            case ANONYMOUS -> new StatusStyle(Feather.USER_X, "doubtful");
            case NOT_ENCRYPTED -> new StatusStyle(Feather.EYE, "plain");
            case OPENPGP, SMIME -> new StatusStyle(Feather.KEY, "plain");
            case UNREADABLE -> new StatusStyle(Feather.X_OCTAGON, "bad");
        };
    }
}
