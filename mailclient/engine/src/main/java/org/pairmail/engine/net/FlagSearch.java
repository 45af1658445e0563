package org.pairmail.engine.net;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.angus.mail.imap.protocol.UIDSet;
import org.pairmail.engine.mail.Flag;

/**
 * For a server that does not count changes: a search for the mail whose flags are not as they are known. Its answer is empty if
 * nothing has changed, where a fetch would name every mail.
 */
final class FlagSearch {
    /** Some servers take no longer command than 8,000 bytes. */
    static final int MAX_LENGTH = 7900;

    private FlagSearch() {}

    /** Searches that find nothing if all flags are as known, the newest known mail is there, and no mail is newer. */
    static List<String> forAnyChange(
            NavigableMap<Long, Integer> known,
            Map<Long, Set<String>> keywords,
            Set<String> possible,
            int mailsAtATime) {
        if (known.isEmpty()) {
            return List.of();
        }
        List<String> searches = new ArrayList<>();
        addParts(known, part -> forOtherThan(part, keywords, possible), mailsAtATime, searches);
        // A range with a star always holds the newest mail.
        String newest = searches.remove(searches.size() - 1);
        searches.add("OR (UID " + known.lastKey() + ":* NOT UID " + known.lastKey() + ") (" + newest + ")");
        return searches;
    }

    private static void addParts(
            NavigableMap<Long, Integer> known,
            Function<NavigableMap<Long, Integer>, String> search,
            int mailsAtATime,
            List<String> searches) {
        String criteria = search.apply(known);
        if (known.size() == 1 || (criteria.length() <= MAX_LENGTH && known.size() <= mailsAtATime)) {
            searches.add(criteria);
        } else {
            long middle = List.copyOf(known.keySet()).get(known.size() / 2);
            addParts(known.headMap(middle, false), search, mailsAtATime, searches);
            addParts(known.tailMap(middle, true), search, mailsAtATime, searches);
        }
    }

    /** {@code known} is not empty, and has the flags of all mail from its first UID to its last. */
    static String forOtherThan(
            NavigableMap<Long, Integer> known, Map<Long, Set<String>> keywords, Set<String> possible) {
        List<String> differences = Stream.concat(
                        Stream.of(Flag.values())
                                .map(flag -> differenceIn(
                                        flag.imap.substring(1).toUpperCase(Locale.ROOT),
                                        uid -> flag.isIn(known.getOrDefault(uid, 0)),
                                        known.navigableKeySet())),
                        possible.stream()
                                .sorted()
                                .map(keyword -> differenceIn(
                                        "KEYWORD " + keyword,
                                        uid -> keywords.getOrDefault(uid, Set.of())
                                                .contains(keyword),
                                        known.navigableKeySet())))
                .toList();
        return "UID " + known.firstKey() + ":" + known.lastKey() + " " + "OR ".repeat(differences.size() - 1)
                + String.join(" ", differences);
    }

    private static String differenceIn(String key, Predicate<Long> has, NavigableSet<Long> uids) {
        if (uids.stream().allMatch(has)) {
            return "UN" + key;
        }
        String having = uidsWith(has, uids);
        return having.isEmpty() ? key : "(OR (%1$s NOT UID %2$s) (UN%1$s UID %2$s))".formatted(key, having);
    }

    /** A range runs over the UIDs that no mail has. */
    private static String uidsWith(Predicate<Long> marked, NavigableSet<Long> uids) {
        List<UIDSet> ranges = new ArrayList<>();
        boolean inRange = false;
        for (long uid : uids) {
            boolean has = marked.test(uid);
            if (has && inRange) {
                ranges.get(ranges.size() - 1).end = uid;
            } else if (has) {
                ranges.add(new UIDSet(uid, uid));
            }
            inRange = has;
        }
        return UIDSet.toString(ranges.toArray(UIDSet[]::new));
    }
}
