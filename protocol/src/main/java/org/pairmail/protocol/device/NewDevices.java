package org.pairmail.protocol.device;

import java.io.IOException;
import java.util.List;
import org.pairmail.protocol.MemberStatus;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The person's devices that the user has yet to see on this one, whoever let them in. */
public final class NewDevices {
    private final String enrolment;
    private final EnrolmentStore store;

    NewDevices(String enrolment, EnrolmentStore store) {
        this.enrolment = enrolment;
        this.store = store;
    }

    /** One that has been revoked meanwhile is dropped. */
    static List<String> after(Enrolment held, MemberStatus fresh) {
        List<String> known = idsIn(held.memberStatus());
        return idsIn(fresh).stream()
                .filter(id -> !id.equals(fresh.device())
                        && (!known.contains(id) || held.newDevices().contains(id)))
                .toList();
    }

    private static List<String> idsIn(MemberStatus status) {
        return status.devices().stream().map(MemberStatus.Peer::id).toList();
    }

    public List<String> ids() {
        return store.enrolments().withId(enrolment).orElseThrow().newDevices();
    }

    /** It names none, since a thief chooses the name. */
    public List<Failure> warning() {
        return ids().isEmpty()
                ? List.of()
                : List.of(new Failure(
                        ErrorCode.UNKNOWN_DEVICE,
                        "a new device has your keys; check that it is yours with: pairmail devices"));
    }

    public void noteSeen(String id) throws IOException {
        store.change(all -> all.with(all.withId(enrolment).orElseThrow().withoutNewDevice(id)));
    }
}
