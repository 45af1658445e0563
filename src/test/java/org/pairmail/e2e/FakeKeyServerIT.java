package org.pairmail.e2e;

import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.KdcApi;

class FakeKeyServerIT extends KeyServerContract {
    private final FakeKeyServer server = new FakeKeyServer("example.test");
    private final long founded = server.period();

    @Override
    KdcApi.Factory clients() {
        return server;
    }

    @Override
    MasterKey master() {
        return server.master;
    }

    @Override
    KeyServer.SettableClock clock() {
        return server.clock;
    }

    @Override
    long founded() {
        return founded;
    }

    @Override
    Invitation invite(Address person) {
        return server.invite(person);
    }

    @Override
    void alias(Address alias, Address person) {
        server.alias(alias, person);
    }

    @Override
    void revokeAll(Address person) {
        server.revokeAll(person);
    }

    @Override
    void setSuspended(Address person, boolean suspended) {
        if (suspended) {
            server.suspended.add(person);
        } else {
            server.suspended.remove(person);
        }
    }

    @Override
    void addDomain(String domain) {
        server.domains.add(domain);
    }

    @Override
    void pin(OtherOrganisation other) {
        server.organisations.addAll(other.lines(false, server.clock.now));
    }

    @Override
    void setReachable(boolean reachable) {
        server.reachable = reachable;
    }

    @Override
    void describe(Address address, String name, String... groups) {
        server.describe(address, name, groups);
    }

    @Override
    void offerDirectory(boolean offered) {
        server.offersDirectory = offered;
    }
}
