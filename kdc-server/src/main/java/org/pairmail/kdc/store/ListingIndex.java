package org.pairmail.kdc.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The entries of all {@link Listing}s, in the order of their bytes. They are kept from when their building begins. */
final class ListingIndex {
    /** The entry that says that writers keep the index up to date. */
    private static final String KEPT = "#";

    /** The entry that says that it is complete too. */
    private static final String BUILT = "!";

    private final Handle handle;
    private @Nullable Boolean kept;

    ListingIndex(Handle handle) {
        this.handle = handle;
    }

    boolean isKept() {
        if (kept == null) {
            kept = has(KEPT);
        }
        return kept;
    }

    boolean isBuilt() {
        return isKept() && has(BUILT);
    }

    private boolean has(String entry) {
        return handle.select("SELECT 1 FROM listings WHERE entry = ?", (Object) entry.getBytes(UTF_8))
                .mapTo(int.class)
                .findFirst()
                .isPresent();
    }

    void beginKeeping() {
        add(List.of(KEPT));
        kept = true;
    }

    void noteBuilt() {
        replace(Set.of(), Set.of(BUILT));
    }

    void replace(Set<String> before, Set<String> after) {
        if (!before.equals(after) && isKept()) {
            before.stream()
                    .filter(entry -> !after.contains(entry))
                    .forEach(entry ->
                            handle.execute("DELETE FROM listings WHERE entry = ?", (Object) entry.getBytes(UTF_8)));
            add(after.stream().filter(entry -> !before.contains(entry)).toList());
        }
    }

    void add(List<String> entries) {
        if (!entries.isEmpty()) {
            handle.execute(
                    "INSERT INTO listings (entry) VALUES (?)" + ", (?)".repeat(entries.size() - 1)
                            + " ON CONFLICT DO NOTHING",
                    entries.stream().map(entry -> entry.getBytes(UTF_8)).toArray());
        }
    }

    /** The query has no upper bound, with which PostgreSQL might read a whole list and sort it. */
    List<String> after(Listing listing, String position, int limit) {
        byte[] start = listing.prefix().getBytes(UTF_8);
        byte[] given = position.getBytes(UTF_8);
        return handle
                .select(
                        "SELECT entry FROM listings WHERE entry > ? ORDER BY entry LIMIT ?",
                        Arrays.compareUnsigned(given, start) > 0 ? given : start,
                        limit)
                .map((row, context) -> new String(row.getBytes(1), UTF_8))
                .list()
                .stream()
                .takeWhile(entry -> entry.startsWith(listing.prefix()))
                .toList();
    }

    /** Those up to {@code position}, the last first. */
    List<String> upTo(Listing listing, String position, int limit) {
        return handle
                .select(
                        "SELECT entry FROM listings WHERE entry <= ? ORDER BY entry DESC LIMIT ?",
                        position.getBytes(UTF_8),
                        limit)
                .map((row, context) -> new String(row.getBytes(1), UTF_8))
                .list()
                .stream()
                .takeWhile(entry -> entry.startsWith(listing.prefix()))
                .toList();
    }
}
