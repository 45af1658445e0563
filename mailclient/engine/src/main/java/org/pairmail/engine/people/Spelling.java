package org.pairmail.engine.people;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Slips of the hand: a letter missed, added or changed, or two letters swapped. Lucene's automata for this take milliseconds
 * to build, which is too long for each of some thousand correspondents.
 */
final class Spelling {
    /** Among shorter names, such as initials, one letter makes another person. */
    private static final int MIN_LENGTH = 3;

    /** From this length on, two slips are looked for too. */
    private static final int LONG = 7;

    private Spelling() {}

    /** The first of those that are closest. */
    static Optional<String> nearest(String typed, Collection<String> known) {
        int most = typed.length() < MIN_LENGTH ? 0 : typed.length() < LONG ? 1 : 2;
        return IntStream.rangeClosed(1, most)
                .boxed()
                .flatMap(slips -> known.stream().filter(other -> isWithin(slips, typed, 0, other, 0)))
                .findFirst();
    }

    static boolean isWithinASlip(String one, String other) {
        return isWithin(1, one, 0, other, 0);
    }

    /** Whether so many slips make the one text, from {@code inA} on, into the other, from {@code inB} on. */
    private static boolean isWithin(int slips, String a, int inA, String b, int inB) {
        int i = inA;
        int j = inB;
        while (i < a.length() && j < b.length() && a.charAt(i) == b.charAt(j)) {
            i++;
            j++;
        }
        int shorter = Math.min(a.length() - i, b.length() - j);
        int difference = Math.abs((a.length() - i) - (b.length() - j));
        if (shorter == 0 || slips == 0 || difference > slips) {
            return shorter == 0 && difference <= slips;
        }
        boolean swapped = shorter > 1 && a.charAt(i) == b.charAt(j + 1) && a.charAt(i + 1) == b.charAt(j);
        return isWithin(slips - 1, a, i + 1, b, j + 1)
                || isWithin(slips - 1, a, i + 1, b, j)
                || isWithin(slips - 1, a, i, b, j + 1)
                || (swapped && isWithin(slips - 1, a, i + 2, b, j + 2));
    }
}
