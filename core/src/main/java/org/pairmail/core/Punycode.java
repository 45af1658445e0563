package org.pairmail.core;

import java.util.Arrays;

/** RFC 3492's encoder. The JDK has one, but only behind the mappings of IDNA2003. */
final class Punycode {
    private static final String DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
    private static final int BASE = 36;
    private static final int MAX_THRESHOLD = 26;

    private Punycode() {}

    static String encode(int[] label) {
        StringBuilder out = new StringBuilder();
        Arrays.stream(label).filter(c -> c < 0x80).forEach(out::appendCodePoint);
        int basic = out.length();
        if (basic > 0) {
            out.append('-');
        }
        int handled = basic;
        int previous = 0x80;
        int bias = 72;
        long delta = 0;
        for (int next :
                Arrays.stream(label).filter(c -> c >= 0x80).distinct().sorted().toArray()) {
            delta += (long) (next - previous) * (handled + 1);
            for (int c : label) {
                if (c < next) {
                    delta++;
                } else if (c == next) {
                    appendNumber(out, delta, bias);
                    bias = adapt(handled == basic ? delta / 700 : delta / 2, handled + 1);
                    delta = 0;
                    handled++;
                }
            }
            delta++;
            previous = next + 1;
        }
        return out.toString();
    }

    private static void appendNumber(StringBuilder out, long number, int bias) {
        long rest = number;
        for (int k = BASE; ; k += BASE) {
            int threshold = Math.max(1, Math.min(MAX_THRESHOLD, k - bias));
            if (rest < threshold) {
                out.append(DIGITS.charAt((int) rest));
                return;
            }
            out.append(DIGITS.charAt((int) (threshold + (rest - threshold) % (BASE - threshold))));
            rest = (rest - threshold) / (BASE - threshold);
        }
    }

    private static int adapt(long dampedDelta, int count) {
        long delta = dampedDelta + dampedDelta / count;
        int k = 0;
        while (delta > (BASE - 1) * MAX_THRESHOLD / 2) {
            delta /= BASE - 1;
            k += BASE;
        }
        return k + (int) (BASE * delta / (delta + 38));
    }
}
