package org.pairmail.kdc.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.pairmail.core.io.Primitives;

/**
 * Authenticates that an address has no row. Without it, deleting one would open the address to self-service, give a
 * leaver's periods to the next holder, or make someone's own {@code ann+ops} a tag of {@code ann}.
 */
final class AddressIndex {
    private static final long BUCKETS = 256;

    private final AuthenticatedRows rows;

    /** Those that this transaction has verified or written. A bucket grows with the realm. */
    private final Map<Long, String> buckets = new HashMap<>();

    AddressIndex(AuthenticatedRows rows) {
        this.rows = rows;
    }

    boolean contains(String address) {
        return ("\n" + linesIn(bucketOf(address)) + "\n").contains("\n" + address + "\n");
    }

    List<String> all() {
        return LongStream.range(0, BUCKETS)
                .boxed()
                .flatMap(bucket -> addressesIn(bucket).stream())
                .toList();
    }

    void add(String address) {
        List<String> addresses = new ArrayList<>(addressesIn(bucketOf(address)));
        addresses.add(address);
        write(bucketOf(address), addresses);
    }

    /** Writes every bucket. */
    void reset(List<String> addresses) {
        Map<Long, List<String>> grouped = addresses.stream().collect(Collectors.groupingBy(AddressIndex::bucketOf));
        LongStream.range(0, BUCKETS).forEach(bucket -> write(bucket, grouped.getOrDefault(bucket, List.of())));
    }

    private List<String> addressesIn(long bucket) {
        return linesIn(bucket).lines().toList();
    }

    private String linesIn(long bucket) {
        return buckets.computeIfAbsent(
                bucket, unused -> rows.require(Table.ADDRESS_INDEX, bucket).text("addresses"));
    }

    private void write(long bucket, List<String> addresses) {
        String lines = String.join("\n", addresses);
        rows.put(RowValues.of(Table.ADDRESS_INDEX, bucket, lines));
        buckets.put(bucket, lines);
    }

    private static long bucketOf(String address) {
        return Byte.toUnsignedLong(Primitives.sha256(address.getBytes(UTF_8))[0]);
    }
}
