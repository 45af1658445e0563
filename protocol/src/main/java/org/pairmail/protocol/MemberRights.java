package org.pairmail.protocol;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.pairmail.core.io.FieldFile;
import org.pairmail.core.io.MalformedFileException;

/**
 * What a person may do besides using their own addresses. The names are part of the vault's format.
 *
 * @param addsPartners whether they may make an outsider a partner
 * @param recovered by a leaver's address, the periods whose keys they may have as its successor
 */
public record MemberRights(boolean addsPartners, Map<String, SortedSet<Long>> recovered) {
    public static final MemberRights NONE = new MemberRights(false, Map.of());
    private static final long MAX_U32 = 0xffffffffL;

    /** The leavers' addresses whose keys of that period the person may have. */
    public List<String> recoveredIn(long period) {
        return recovered.entrySet().stream()
                .filter(leaver -> leaver.getValue().contains(period))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Whether the person may have that key of a leaver's address, or of one of its tags. */
    public boolean recovers(String address, long period) {
        return Subaddresses.withBases(address).stream().anyMatch(recoveredIn(period)::contains);
    }

    /** A line for each period, so that a split realm's holders count for the periods that they have in common. */
    String toText() {
        StringBuilder text = new StringBuilder(addsPartners ? "adds-partners on\n" : "");
        new TreeMap<>(recovered)
                .forEach((address, periods) ->
                        periods.forEach(period -> text.append("recovered " + period + " " + address + "\n")));
        return text.toString();
    }

    static MemberRights parse(String text) throws MalformedFileException {
        FieldFile fields = new FieldFile(text, Set.of("adds-partners", "recovered"));
        Map<String, SortedSet<Long>> recovered = new TreeMap<>();
        for (FieldFile.Entry line : fields.all("recovered")) {
            recovered
                    .computeIfAbsent(line.afterFirstWord().text(), unused -> new TreeSet<>())
                    .add(line.firstWord().decimalUpTo(MAX_U32));
        }
        return new MemberRights(
                fields.all("adds-partners").stream()
                        .anyMatch(line -> line.text().equals("on")),
                recovered);
    }
}
