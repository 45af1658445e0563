package org.pairmail.engine.people;

import java.net.IDN;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.pairmail.engine.mail.DisplayNames;

/**
 * A domain as the eye takes it. Each label is its words, between hyphens, as the skeletons of Unicode's TS 39.
 *
 * @param labels in ASCII
 * @param looks of each label
 */
record DomainLook(List<String> labels, List<List<String>> looks) {
    /** Among shorter names, one letter makes another firm, and a word turns up by chance. */
    private static final int MIN_NAME_FOR_A_SLIP = 6;

    private static final int MIN_NAME_AS_A_WORD = 5;
    private static final int MIN_NAME_UNDER_ANOTHER_ENDING = 4;
    private static final int COUNTRY_CODE_LENGTH = 2;

    static DomainLook of(String domain) {
        List<String> labels = List.of(domain.split("\\.", -1));
        return new DomainLook(labels, labels.stream().map(DomainLook::wordsOf).toList());
    }

    private static List<String> wordsOf(String label) {
        Set<List<String>> readings = DisplayNames.looksOf(IDN.toUnicode(label, IDN.ALLOW_UNASSIGNED));
        return readings.stream()
                // A domain has no capitals, but a mail may write an I where the known one has an l.
                .map(words -> words.stream()
                        .map(word -> word.replace('i', 'l').replace("vv", "w"))
                        .toList())
                .min((one, other) -> one.toString().compareTo(other.toString()))
                .orElseThrow();
    }

    private List<String> words() {
        return looks.stream().flatMap(List::stream).toList();
    }

    private String letters() {
        return String.join("", words());
    }

    /** Itself, and each domain that it lies under, down to two labels. */
    private Stream<DomainLook> withParents() {
        return IntStream.range(0, Math.max(1, labels.size() - 1))
                .mapToObj(first ->
                        new DomainLook(labels.subList(first, labels.size()), looks.subList(first, looks.size())));
    }

    /** As acrne.com, a-cme.com and acme.com.evil.test do acme.com. Nobody has such a domain by chance. */
    boolean imitates(DomainLook known) {
        String letters = known.letters();
        return withParents().anyMatch(domain -> domain.letters().equals(letters)) || leadsWith(known);
    }

    private boolean leadsWith(DomainLook known) {
        List<String> wanted = known.words();
        return withParents().anyMatch(domain -> {
            List<String> words = domain.words();
            if (words.size() <= wanted.size()
                    || !words.subList(0, wanted.size()).equals(wanted)) {
                return false;
            }
            // acme.com.au is how a firm is named there.
            return domain.labels.size() != known.labels.size() + 1
                    || words.size() != wanted.size() + 1
                    || domain.ending().length() != COUNTRY_CODE_LENGTH;
        });
    }

    /** As northwnd.com, northwind-billing.com and northwind.co are to northwind.com. Such a domain may be innocent. */
    boolean isCloseTo(DomainLook known) {
        return withParents()
                .filter(domain -> domain.labels.size() > 1 && known.labels.size() > 1)
                .anyMatch(domain -> domain.hasNameCloseTo(known) || domain.hasEndingCloseTo(known));
    }

    private boolean hasNameCloseTo(DomainLook known) {
        String name = known.name();
        return parent().equals(known.parent())
                && ((name.length() >= MIN_NAME_FOR_A_SLIP && Spelling.isWithinASlip(name(), name))
                        || (name.length() >= MIN_NAME_AS_A_WORD
                                && Collections.indexOfSubList(looks.get(0), known.looks.get(0)) >= 0));
    }

    /** A firm's domains in other countries are not, nor are the names that RFC 2606 keeps for examples. */
    private boolean hasEndingCloseTo(DomainLook known) {
        return labels.size() == 2
                && looks.get(0).equals(known.looks.get(0))
                && known.name().length() >= MIN_NAME_UNDER_ANOTHER_ENDING
                && known.labels.size() == 2
                && !known.name().equals("example")
                && (ending().length() > COUNTRY_CODE_LENGTH
                        || (known.ending().length() > COUNTRY_CODE_LENGTH
                                && Spelling.isWithinASlip(ending(), known.ending())));
    }

    private String name() {
        return labels.get(0);
    }

    private List<String> parent() {
        return labels.subList(1, labels.size());
    }

    private String ending() {
        return labels.get(labels.size() - 1);
    }
}
