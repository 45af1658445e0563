package org.pairmail.engine.vault;

import org.pairmail.protocol.device.DomainPin;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * Another realm for a domain that the user has pinned. Mail stays sealed under the pinned one until the user accepts it.
 *
 * @param other the administrator's pin, or else what the domain now publishes
 * @param declined whether the user has chosen to keep the pinned one
 */
public record RealmChange(DomainPin pinned, DomainPin other, boolean declined) {
    public String domain() {
        return pinned.domain();
    }

    public boolean byAdministrator() {
        return !other.own();
    }

    public Failure asWarning() {
        return new Failure(
                ErrorCode.REALM_CONFLICT,
                "there is another realm for " + domain()
                        + " than the one that you pinned. Mail to it is still encrypted for yours. Decide in Settings, or with: pairmail realms accept "
                        + domain());
    }
}
