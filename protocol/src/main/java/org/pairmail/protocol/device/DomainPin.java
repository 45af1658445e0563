package org.pairmail.protocol.device;

import org.pairmail.protocol.Organisations;

/**
 * One realm for one domain of another organisation. The vault stores these names.
 *
 * @param parameters the realm's file, as {@link Organisations#parametersOf} gives it
 * @param own whether it was pinned on this device, and not by an administrator
 * @param since when the domain became known, in Unix seconds, or 0 if that was not noted
 * @param replacedAt in Unix seconds, or 0
 */
public record DomainPin(String domain, String realmId, String parameters, boolean own, long since, long replacedAt) {
    public DomainPin replacedAt(long time) {
        return new DomainPin(domain, realmId, parameters, own, since, Math.max(1, time));
    }

    public boolean wasReplaced() {
        return replacedAt != 0;
    }

    @Override
    public String toString() {
        return domain + " " + realmId + " " + replacedAt;
    }
}
