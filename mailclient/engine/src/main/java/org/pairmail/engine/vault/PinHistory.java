package org.pairmail.engine.vault;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.pairmail.protocol.device.DomainPin;

/**
 * What a device remembers about its own pins, besides their realm files. These names are part of the vault's format.
 *
 * @param since by domain, when it was first pinned, in Unix seconds
 * @param replaced the pins that others have taken the place of. They verify the mail of their time
 * @param published by domain, the other realm that it published when it was last looked up
 * @param declined by domain, the id of the other realm that the user does not want to be reminded of
 */
record PinHistory(
        Map<String, Long> since,
        List<DomainPin> replaced,
        Map<String, DomainPin> published,
        Map<String, String> declined) {
    static final PinHistory NONE = new PinHistory(Map.of(), List.of(), Map.of(), Map.of());

    /** The realm is now the user's choice for these domains, even if it was replaced before. */
    PinHistory pinning(String realmId, Collection<String> domains, long now) {
        Map<String, Long> times = new TreeMap<>(since);
        domains.forEach(domain -> times.putIfAbsent(domain, now));
        return new PinHistory(
                times,
                replaced.stream()
                        .filter(old -> !old.realmId().equals(realmId) || !domains.contains(old.domain()))
                        .toList(),
                without(published, domains),
                without(declined, domains));
    }

    PinHistory withReplaced(DomainPin old) {
        return new PinHistory(
                since, Stream.concat(replaced.stream(), Stream.of(old)).toList(), published, declined);
    }

    PinHistory withPublished(DomainPin other) {
        Map<String, DomainPin> all = new TreeMap<>(published);
        all.put(other.domain(), other);
        return new PinHistory(since, replaced, all, declined);
    }

    PinHistory withoutPublished(String domain) {
        return new PinHistory(since, replaced, without(published, List.of(domain)), declined);
    }

    PinHistory declining(DomainPin other) {
        Map<String, String> all = new TreeMap<>(declined);
        all.put(other.domain(), other.realmId());
        return new PinHistory(since, replaced, published, all);
    }

    PinHistory forgetting(Collection<String> domains) {
        return new PinHistory(
                without(since, domains),
                replaced.stream().filter(old -> !domains.contains(old.domain())).toList(),
                without(published, domains),
                without(declined, domains));
    }

    private static <T> Map<String, T> without(Map<String, T> byDomain, Collection<String> domains) {
        Map<String, T> rest = new TreeMap<>(byDomain);
        domains.forEach(rest::remove);
        return rest;
    }
}
