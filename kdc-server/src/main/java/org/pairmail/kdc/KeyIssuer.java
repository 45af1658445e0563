package org.pairmail.kdc;

import java.io.IOException;
import java.security.KeyPair;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.LongStream;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.MemberKey;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.core.internal.support.Failure;
import org.pairmail.core.internal.support.KeySchedule;

/** An unlocked key server. It decides who gets which key, and is the only user of the master secret. */
public final class KeyIssuer {
    static final String REFUSED = "refused";
    static final String NO_SUCH_PERIOD = "no-such-period";

    final Kdc kdc;
    final KeyPair tlsKey;
    private final MasterKey master;
    private final long firstPeriod;

    KeyIssuer(Kdc kdc, Secrets secrets, long firstPeriod) {
        this.kdc = kdc;
        this.tlsKey = secrets.tlsKey();
        this.master = secrets.master();
        this.firstPeriod = firstPeriod;
    }

    /** The keys from the period of {@code since}, or the current one, to the latest that may be handed out. */
    public MemberKey issue(Address address, Optional<Instant> since) throws PairmailException {
        kdc.checkInRealm(address);
        Realm realm = master.realm();
        Instant now = kdc.clock.instant();
        long from = Math.min(realm.periodAt(now), Math.max(firstPeriod, realm.periodAt(since.orElse(now))));
        return LongStream.rangeClosed(from, KeySchedule.latestPeriod(realm, now))
                .mapToObj(period -> master.issue(address, period))
                .reduce(MemberKey::plus)
                .orElseThrow();
    }

    /** One refusal serves for every cause, so that a stranger learns nothing from it. */
    MemberKey enrol(String invitationSecret, String credential) throws IOException {
        String address = kdc.registry
                .redeem(invitationSecret, credential, kdc.clock.instant())
                .orElseThrow(() -> new Failure(REFUSED, "the invitation is wrong, used or expired"));
        return issue(Address.parse(address), Optional.empty());
    }

    MemberKey keyFor(String credential, long period) throws IOException {
        Address address = Address.parse(kdc.registry
                .addressOf(credential)
                .orElseThrow(() -> new Failure(REFUSED, "this device is not enrolled")));
        kdc.checkInRealm(address);
        if (period < firstPeriod || period > KeySchedule.latestPeriod(master.realm(), kdc.clock.instant())) {
            throw new Failure(NO_SUCH_PERIOD, "that period is before the realm began, or too far ahead");
        }
        return master.issue(address, period);
    }
}
