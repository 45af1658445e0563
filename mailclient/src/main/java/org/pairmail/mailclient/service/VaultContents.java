package org.pairmail.mailclient.service;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.pairmail.plugin.internal.kdc.Device;

/**
 * What a vault holds. These names, and those of the records within, are the stored format.
 *
 * @param attempts by the hash of the invitation's secret, the enrolments whose reply has not come yet
 */
record VaultContents(int version, List<Enrolment> enrolments, Map<String, Device> attempts, List<Account> accounts) {
    static final int VERSION = 1;
    static final VaultContents EMPTY = new VaultContents(VERSION, List.of(), Map.of(), List.of());

    record Enrolment(Device device, String keyFile) {
        @Override
        public String toString() {
            return "Enrolment[hidden]";
        }
    }

    VaultContents withAttempt(String invitationHash, Device device) {
        Map<String, Device> more = new HashMap<>(attempts);
        more.putIfAbsent(invitationHash, device);
        return new VaultContents(version, enrolments, more, accounts);
    }

    VaultContents withEnrolment(Enrolment enrolment) {
        return new VaultContents(version, List.of(enrolment), Map.of(), accounts);
    }

    VaultContents withAccount(Account account) {
        return new VaultContents(version, enrolments, attempts, List.of(account));
    }
}
