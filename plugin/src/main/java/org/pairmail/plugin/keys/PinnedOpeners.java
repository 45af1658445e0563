package org.pairmail.plugin.keys;

import java.util.List;
import org.pairmail.plugin.MailOpener;
import org.pairmail.protocol.device.PinnedRealm;

/** Gives an opener a device's pins. */
public final class PinnedOpeners {
    private PinnedOpeners() {}

    public static MailOpener trusting(MailOpener opener, List<PinnedRealm> pins) {
        MailOpener trusting = opener;
        for (PinnedRealm pin : pins) {
            trusting = pin.replacedAt().isPresent()
                    ? trusting.withReplacedRealm(pin.realm(), pin.replacedAt().get())
                    : trusting.withOtherRealms(List.of(pin.realm()));
        }
        return trusting;
    }
}
