package org.pairmail.mailclient.service;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.pairmail.plugin.internal.kdc.Device;

/**
 * What a vault holds. These names, and those of the records within, are the stored format.
 *
 * @param attempts by the hash of the invitation, the enrolments whose reply has not come yet
 * @param realms the realm files of other organisations
 */
record VaultContents(
        int version,
        List<Enrolment> enrolments,
        Map<String, Device> attempts,
        List<Account> accounts,
        List<String> realms) {
    static final int VERSION = 1;
    static final VaultContents EMPTY = new VaultContents(VERSION, List.of(), Map.of(), List.of(), List.of());

    Optional<Enrolment> enrolment(String id) {
        return enrolments.stream().filter(held -> held.id().equals(id)).findFirst();
    }

    VaultContents withAttempt(String invitationHash, Device device) {
        Map<String, Device> more = new HashMap<>(attempts);
        more.putIfAbsent(invitationHash, device);
        return new VaultContents(version, enrolments, more, accounts, realms);
    }

    VaultContents withEnrolment(Enrolment enrolment) {
        Map<String, Device> open = new HashMap<>(attempts);
        open.values().remove(enrolment.device());
        return new VaultContents(version, replacing(enrolments, enrolment, Enrolment::id), open, accounts, realms);
    }

    VaultContents withAccount(Account account) {
        return new VaultContents(version, enrolments, attempts, replacing(accounts, account, Account::address), realms);
    }

    VaultContents withRealms(List<String> others) {
        return new VaultContents(version, enrolments, attempts, accounts, others);
    }

    private static <T> List<T> replacing(List<T> list, T entry, Function<T, String> key) {
        Map<String, T> byKey = new LinkedHashMap<>();
        Stream.concat(list.stream(), Stream.of(entry)).forEach(each -> byKey.put(key.apply(each), each));
        return List.copyOf(byKey.values());
    }
}
