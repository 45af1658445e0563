package org.pairmail.protocol.client;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Options;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.MemberStatus;

/**
 * All that one device asks of its key server. {@link KdcClient} is the real one. A refusal or an outage is a {@code Failure}
 * whose code names the cause.
 */
public interface KdcApi {

    interface Factory {
        /** It does not connect yet. */
        KdcApi create(DeviceCredentials device, Options options);
    }

    /** Uses the invitation up, and returns the current keys. The device that used it, and no other, may ask again. */
    MemberKey enrol(Invitation invitation, String deviceName) throws IOException;

    /** Returns no key but the pinned realm's, for this address and period. */
    MemberKey fetch(Address address, long period) throws IOException;

    MemberStatus memberStatus() throws IOException;

    /**
     * The first page of the directory, or the one {@code after} an address. Empty if the administrator has turned it off, if
     * this is a partner's device, or if the key server is too old to have one.
     */
    Optional<DirectoryPage> directory(Optional<String> after) throws IOException;

    /** It names the key server as this device knows it. */
    Invitation inviteDevice() throws IOException;

    /** The ids of the devices that revoking this one would end with it. */
    List<String> descendantsOf(String id) throws IOException;

    /**
     * Ends the device and its descendants, but for this one and those in {@code keep}. Returns the key server's word on
     * how long their keys stay useful.
     */
    String revokeDevice(String id, Collection<String> keep) throws IOException;

    /** For the routes of keyword search and of new partners, whose replies the caller reads. */
    String request(String method, String path, Map<String, String> fields) throws IOException;
}
