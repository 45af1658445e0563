package org.pairmail.plugin;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.Realm;

/** What a reader knows of realms besides its keys: those that it has pinned, and by their ids when it left others. */
record KnownRealms(List<Pin> pins, Map<String, Instant> leftById) {
    static final KnownRealms NONE = new KnownRealms(List.of(), Map.of());

    record Pin(Realm realm, Optional<Instant> replaced) {}

    KnownRealms pinning(List<Realm> realms, Optional<Instant> replaced) {
        return new KnownRealms(
                Stream.concat(pins.stream(), realms.stream().map(realm -> new Pin(realm, replaced)))
                        .toList(),
                leftById);
    }

    KnownRealms leaving(String realmId, Instant time) {
        Map<String, Instant> more = new HashMap<>(leftById);
        more.put(realmId, time);
        return new KnownRealms(pins, Map.copyOf(more));
    }

    List<Pin> pinsOf(String realmId) {
        return pins.stream().filter(pin -> pin.realm.id().equals(realmId)).toList();
    }

    Optional<Instant> left(String realmId) {
        return Optional.ofNullable(leftById.get(realmId));
    }
}
