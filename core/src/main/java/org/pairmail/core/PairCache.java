package org.pairmail.core;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pair keys of the correspondents used last. They are as secret as the key that made them. */
final class PairCache {
    /** Room for two envelopes that have every slot filled. */
    static final int CAPACITY = 2 * Header.MAX_SLOTS;

    /** One pairing gives the keys of both directions. */
    static final class Pair {
        final byte[] toPeer;
        final byte[] fromPeer;

        Pair(byte[] toPeer, byte[] fromPeer) {
            this.toPeer = toPeer;
            this.fromPeer = fromPeer;
        }
    }

    private record Correspondent(long period, Address peer) {}

    private final Map<Correspondent, Pair> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    synchronized @Nullable Pair get(long period, Address peer) {
        return leastRecentFirst.get(new Correspondent(period, peer));
    }

    synchronized void put(long period, Address peer, Pair pair) {
        leastRecentFirst.put(new Correspondent(period, peer), pair);
        if (leastRecentFirst.size() > CAPACITY) {
            leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
        }
    }
}
