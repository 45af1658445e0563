package org.pairmail.desktop.model;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.engine.vault.Keyring;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.holders.KnownHolder;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * What stays in sight about the realms for as long as it is so.
 *
 * @param liars the names of the holders that have given a false answer
 * @param moveDue whether a realm asks its people to move to a new one
 * @param invited when an administrator lately made an invitation for one of this profile's addresses
 * @param newDevice whether the person has a device that the user has yet to see
 */
public record KeyNotices(List<String> liars, boolean moveDue, Optional<Instant> invited, boolean newDevice) {
    static final KeyNotices NONE = new KeyNotices(List.of(), false, Optional.empty(), false);

    /** It asks no server. */
    static KeyNotices of(Keyring keyring) {
        List<Membership> all = keyring.memberships();
        return new KeyNotices(
                all.stream()
                        .flatMap(membership -> membership.holders().stream())
                        .flatMap(holders -> holders.all().stream())
                        .filter(holder -> holder.warning().isPresent())
                        .map(KnownHolder::name)
                        .distinct()
                        .toList(),
                all.stream()
                        .anyMatch(membership ->
                                membership.memberStatus().notices().moveDue()),
                all.stream()
                        .filter(membership -> membership.warnings().stream()
                                .anyMatch(warning -> warning.code() == ErrorCode.NEW_INVITATION))
                        .map(membership -> Instant.ofEpochSecond(
                                membership.memberStatus().notices().invitedAt()))
                        .max(Comparator.naturalOrder()),
                all.stream()
                        .anyMatch(membership -> !membership.newDevices().ids().isEmpty()));
    }

    /** The problems that these notices do not tell already. */
    static List<Failure> notAmong(Keyring keyring, List<Failure> problems) {
        List<String> told = keyring.memberships().stream()
                .flatMap(membership ->
                        Stream.concat(membership.warnings().stream(), membership.newDevices().warning().stream()))
                .map(warning -> String.valueOf(warning.getMessage()))
                .toList();
        return problems.stream()
                .filter(problem -> !told.contains(String.valueOf(problem.getMessage())))
                .toList();
    }
}
