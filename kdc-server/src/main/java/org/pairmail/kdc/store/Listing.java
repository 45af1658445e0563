package org.pairmail.kdc.store;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.pairmail.protocol.DirectoryEntry;

/**
 * One of the console's lists of addresses. An entry is a letter for the kind of list, a key, a zero and an address, and
 * a list has the entries that begin with its prefix.
 */
public record Listing(String prefix) {
    public static final Listing SUSPENDED = new Listing("u\0");

    /** The members who have never had a key. */
    public static final Listing WITHOUT_KEY = new Listing("n\0");

    static final Listing ALL_GROUPS = new Listing("g");

    private static final Listing ALL_TERMS = new Listing("t");
    private static final int MAX_WORDS = 6;
    private static final Pattern MARKS = Pattern.compile("[\\p{Mn}'’]");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}\\p{Mc}]+");

    public static Listing of(AddressRow.Kind kind) {
        return new Listing("k" + kind.label() + "\0");
    }

    /** Whatever the case of its name. */
    public static Listing group(String name) {
        return new Listing(ALL_GROUPS.prefix + name.toLowerCase(Locale.ROOT) + "\0");
    }

    /** Of an alias or a shared mailbox. */
    public static Listing holdersOf(String address) {
        return new Listing("h" + address + "\0");
    }

    /** Those with a word in their name or before their @ from which on it reads like this, whatever the case and accents. */
    public static Listing search(String typed) {
        return new Listing(ALL_TERMS.prefix + String.join(" ", wordsOf(typed)));
    }

    /** The address whose holders this lists. */
    Optional<String> heldAddress() {
        return prefix.startsWith("h") ? Optional.of(prefix.substring(1, prefix.length() - 1)) : Optional.empty();
    }

    String entryFor(String address) {
        return prefix + address;
    }

    static String addressIn(String entry) {
        return entry.substring(entry.lastIndexOf('\0') + 1);
    }

    static Set<String> entriesOf(AddressRow row) {
        String address = row.address();
        Set<String> entries = new HashSet<>(Set.of(of(row.kind()).entryFor(address)));
        if (row.suspended()) {
            entries.add(SUSPENDED.entryFor(address));
        }
        if (row.kind() == AddressRow.Kind.MEMBER && row.lastPeriod() == AddressRow.NO_PERIOD) {
            entries.add(WITHOUT_KEY.entryFor(address));
        }
        List<String> words = wordsOf(address);
        // Partners are also looked for by their domain, which members have in common.
        int starts = wordsOf(address.substring(0, address.lastIndexOf('@') + 1)).size()
                + (row.kind() == AddressRow.Kind.PARTNER ? 1 : 0);
        for (int i = 0; i < Math.max(1, Math.min(starts, MAX_WORDS)); i++) {
            entries.add(term(String.join(" ", words.subList(i, words.size())), address));
        }
        return entries;
    }

    /** A name's terms end with a space, so that none is also one of the address. */
    static Set<String> entriesOf(DirectoryEntry described) {
        Set<String> entries = new HashSet<>();
        described.groups().forEach(group -> entries.add(group(group).entryFor(described.address())));
        List<String> words = new ArrayList<>(wordsOf(described.name()));
        if (words.size() > 2) {
            entries.add(term(words.get(0) + " " + words.get(words.size() - 1) + " ", described.address()));
        }
        for (int i = 0; i < Math.min(words.size(), MAX_WORDS); i++) {
            entries.add(term(String.join(" ", words) + " ", described.address()));
            Collections.rotate(words, -1);
        }
        return entries;
    }

    /** PostgreSQL indexes no more than 2,700 bytes, and one letter may fold to many. */
    private static String term(String words, String address) {
        return ALL_TERMS.prefix + words.replaceFirst("^(.{300}).+", "$1") + "\0" + address;
    }

    private static List<String> wordsOf(String text) {
        String folded = MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                .replaceAll("")
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT)
                .replace('ς', 'σ');
        return BETWEEN_WORDS
                .splitAsStream(folded)
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
