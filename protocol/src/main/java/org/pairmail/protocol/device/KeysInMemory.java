package org.pairmail.protocol.device;

import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.MemberKey;

/** One membership's keys that are ready for use. */
final class KeysInMemory {
    private static final int LOCKS = 16;

    private final Map<Long, Object> loading = new ConcurrentHashMap<>();
    /** The least recently used first. */
    private final Map<String, MemberKey> byName = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true));

    private final Predicate<MemberKey> isCurrent;

    KeysInMemory(Predicate<MemberKey> isCurrent) {
        this.isCurrent = isCurrent;
    }

    @Nullable
    MemberKey get(String address, long period) {
        return byName.get(period + " " + address);
    }

    /** The keys for today's mail stay, so that a stranger's tags cannot push out what they know of correspondents. */
    void put(String address, long period, MemberKey key) {
        byName.put(period + " " + address, key);
        List<MemberKey> spare = all().stream().filter(isCurrent.negate()).toList();
        spare.subList(0, Math.max(0, spare.size() - Membership.MAX_KEYS_IN_MEMORY))
                .forEach(byName.values()::remove);
    }

    /** The least recently used first. */
    List<MemberKey> all() {
        synchronized (byName) {
            return List.copyOf(byName.values());
        }
    }

    /** Those of the keys that are not yet out of date. Older ones would only make the vault grow. */
    Map<String, String> pairKeys() {
        return all().stream()
                .filter(isCurrent)
                .collect(Collectors.toMap(
                        KeysInMemory::pairKeysName, key -> Base64.getEncoder().encodeToString(key.exportPairKeys())));
    }

    static String pairKeysName(MemberKey key) {
        return key.realm().id() + " " + Collections.max(key.periods()) + " " + key.address();
    }

    /** For loading a key. Periods share a few locks, since a stranger's mail decides which are asked for. */
    Object lockFor(long period) {
        return loading.computeIfAbsent(period % LOCKS, unused -> new Object());
    }
}
