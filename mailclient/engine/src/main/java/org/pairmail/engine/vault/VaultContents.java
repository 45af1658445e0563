package org.pairmail.engine.vault;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.protocol.device.Enrolments;
import org.pairmail.protocol.device.PendingEnrolment;
import org.pairmail.support.Tokens;

/**
 * What a vault holds. These names, and those of the records within, are the stored format.
 *
 * @param storeKey the key of the local mail store, in hexadecimal
 * @param attempts by the hash of the invitation, the enrolments whose reply has not come yet
 * @param realms the realm files of other organisations that were pinned on this device
 * @param pairKeys by realm, period and own address, in base64
 * @param invitedNames by address, the name that its invitation carried
 * @param pending the enrolments in split realms that still lack invitations
 */
record VaultContents(
        int version,
        String storeKey,
        List<Enrolment> enrolments,
        Map<String, DeviceCredentials> attempts,
        List<Account> accounts,
        List<String> realms,
        Map<String, String> pairKeys,
        Anonymity anonymity,
        Map<String, String> invitedNames,
        List<PendingEnrolment> pending,
        PinHistory pinHistory) {
    /**
     * What anonymous mail needs.
     *
     * @param cascade the pinned descriptor, or empty
     * @param pads those that are registered and unused, each as its epoch, a space, and its secret in hexadecimal
     */
    record Anonymity(String cascade, List<String> pads) {
        static final Anonymity NONE = new Anonymity("", List.of());
    }

    VaultContents {
        // Version 1 has none.
        anonymity = Objects.requireNonNullElse(anonymity, Anonymity.NONE);
        // Nor has version 2 these.
        invitedNames = Objects.requireNonNullElse(invitedNames, Map.of());
        // Nor has version 3 these.
        pending = Objects.requireNonNullElse(pending, List.of());
        // Nor has version 4 this.
        pinHistory = Objects.requireNonNullElse(pinHistory, PinHistory.NONE);
    }

    static final int VERSION = 5;

    static VaultContents fresh() {
        return new VaultContents(
                VERSION,
                Tokens.random(32),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                Map.of(),
                Anonymity.NONE,
                Map.of(),
                List.of(),
                PinHistory.NONE);
    }

    VaultContents withAnonymity(Anonymity other) {
        return new VaultContents(
                version,
                storeKey,
                enrolments,
                attempts,
                accounts,
                realms,
                pairKeys,
                other,
                invitedNames,
                pending,
                pinHistory);
    }

    VaultContents withInvitedName(String address, String name) {
        Map<String, String> more = new HashMap<>(invitedNames);
        more.put(address, name);
        return new VaultContents(
                version,
                storeKey,
                enrolments,
                attempts,
                accounts,
                realms,
                pairKeys,
                anonymity,
                more,
                pending,
                pinHistory);
    }

    Optional<Enrolment> enrolment(String id) {
        return enrolments.stream().filter(held -> held.id().equals(id)).findFirst();
    }

    VaultContents withAttempt(String invitationHash, DeviceCredentials device) {
        Map<String, DeviceCredentials> more = new HashMap<>(attempts);
        more.putIfAbsent(invitationHash, device);
        return new VaultContents(
                version,
                storeKey,
                enrolments,
                more,
                accounts,
                realms,
                pairKeys,
                anonymity,
                invitedNames,
                pending,
                pinHistory);
    }

    Enrolments allEnrolments() {
        return new Enrolments(enrolments, pending);
    }

    VaultContents withEnrolment(Enrolment enrolment) {
        return withEnrolments(allEnrolments().with(enrolment));
    }

    VaultContents withEnrolments(Enrolments all) {
        Map<String, DeviceCredentials> open = new HashMap<>(attempts);
        all.finished().forEach(enrolment -> open.values().remove(enrolment.device()));
        return new VaultContents(
                version,
                storeKey,
                all.finished(),
                open,
                accounts,
                realms,
                pairKeys,
                anonymity,
                invitedNames,
                all.pending(),
                pinHistory);
    }

    VaultContents withAccount(Account account) {
        return withAccounts(replacing(accounts, account, Account::address));
    }

    VaultContents withAccounts(List<Account> all) {
        return new VaultContents(
                version,
                storeKey,
                enrolments,
                attempts,
                all,
                realms,
                pairKeys,
                anonymity,
                invitedNames,
                pending,
                pinHistory);
    }

    VaultContents withRealms(List<String> others) {
        return new VaultContents(
                version,
                storeKey,
                enrolments,
                attempts,
                accounts,
                others,
                pairKeys,
                anonymity,
                invitedNames,
                pending,
                pinHistory);
    }

    VaultContents withPinHistory(PinHistory other) {
        return new VaultContents(
                version,
                storeKey,
                enrolments,
                attempts,
                accounts,
                realms,
                pairKeys,
                anonymity,
                invitedNames,
                pending,
                other);
    }

    VaultContents withPairKeys(Map<String, String> all) {
        return new VaultContents(
                version,
                storeKey,
                enrolments,
                attempts,
                accounts,
                realms,
                all,
                anonymity,
                invitedNames,
                pending,
                pinHistory);
    }

    private static <T> List<T> replacing(List<T> list, T entry, Function<T, String> key) {
        Map<String, T> byKey = new LinkedHashMap<>();
        Stream.concat(list.stream(), Stream.of(entry)).forEach(each -> byKey.put(key.apply(each), each));
        return List.copyOf(byKey.values());
    }

    @Override
    public String toString() {
        return "VaultContents[hidden]";
    }
}
