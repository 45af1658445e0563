package org.pairmail.protocol.device;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;

/** Where enrolments are stored, and what is believed of their realms. Its methods may be called from any thread. */
public interface EnrolmentStore {
    Enrolments enrolments();

    /** Applies it to what is stored now, and returns once the outcome is stored. */
    void change(UnaryOperator<Enrolments> change) throws IOException;

    /** Returns the credentials that are now stored: those of an unfinished attempt with this invitation, or else fresh ones. */
    DeviceCredentials saveAttempt(Invitation invitation) throws IOException;

    Realm realmIn(String text) throws PairmailException;

    /** The realms of other organisations that were pinned on this device. */
    List<Realm> ownPins() throws PairmailException;

    /** All realms that are in use beside each other. One that the device has left is not. It reads every one. */
    default List<Realm> allRealms() throws PairmailException {
        return rivalsOf("");
    }

    /** The same, but for those that this realm's own administrator has pinned, which give way to its domains and partners. */
    default List<Realm> rivalsOf(String realmId) throws PairmailException {
        List<Realm> all = new ArrayList<>();
        for (Enrolment held : enrolments().current()) {
            all.add(realmIn(held.realm()));
        }
        List<Realm> own = ownPins();
        all.addAll(own);
        List<Enrolment> others = enrolments().current().stream()
                .filter(held -> !held.device().realmId().equals(realmId))
                .toList();
        RealmPins pins = new RealmPins(this, RealmPins.ownPinsOf(own, Map.of()), others);
        all.addAll(pins.administeredRealms());
        return all;
    }

    /** In base64; empty if none were kept. */
    String pairKeys(String name);

    Clock clock();

    Options options();
}
