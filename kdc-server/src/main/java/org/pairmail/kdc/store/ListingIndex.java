package org.pairmail.kdc.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The entries of all {@link Listing}s, in the order of their bytes. They are kept only once they have been built. */
final class ListingIndex {
    /** The entry that says so. */
    private static final String BUILT = "!";

    private final Handle handle;
    private @Nullable Boolean built;

    ListingIndex(Handle handle) {
        this.handle = handle;
    }

    boolean isBuilt() {
        if (built == null) {
            built = handle.select("SELECT 1 FROM listings WHERE entry = ?", (Object) BUILT.getBytes(UTF_8))
                    .mapTo(int.class)
                    .findFirst()
                    .isPresent();
        }
        return built;
    }

    void build(List<String> entries) {
        handle.execute("DELETE FROM listings");
        List<String> sorted = new ArrayList<>(entries);
        sorted.add(BUILT);
        Collections.sort(sorted);
        for (int i = 0; i < sorted.size(); i += AuditLog.ROWS_AT_A_TIME) {
            add(sorted.subList(i, Math.min(sorted.size(), i + AuditLog.ROWS_AT_A_TIME)));
        }
        built = true;
    }

    void replace(Set<String> before, Set<String> after) {
        if (!before.equals(after) && isBuilt()) {
            before.stream()
                    .filter(entry -> !after.contains(entry))
                    .forEach(entry ->
                            handle.execute("DELETE FROM listings WHERE entry = ?", (Object) entry.getBytes(UTF_8)));
            add(after.stream().filter(entry -> !before.contains(entry)).toList());
        }
    }

    private void add(List<String> entries) {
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
}
