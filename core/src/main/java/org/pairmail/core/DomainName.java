package org.pairmail.core;

import java.net.IDN;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Domains in the format's canonical form: lower-case ASCII, with {@code xn--} labels. */
final class DomainName {
    private static final Pattern LABEL = Pattern.compile("[a-z0-9-]+");
    private static final Pattern DOTS = Pattern.compile("[.。．｡]");

    private DomainName() {}

    /** Takes a domain on its own, as an administrator types it. */
    static String parse(String typed) throws PairmailException {
        String bare = TypedAddress.trim(typed);
        String domain = toAscii(bare.startsWith("@") ? bare.substring(1) : bare, typed);
        if (!isCanonical(domain)) {
            throw TypedAddress.refusal(typed, "it is not a domain such as example.org");
        }
        return domain;
    }

    static boolean isCanonical(String domain) {
        return DOTS.splitAsStream(domain + ".x")
                        .allMatch(label -> LABEL.matcher(label).matches())
                && domain.chars().allMatch(c -> c < 0x80);
    }

    static String toAscii(String domain, String typed) throws PairmailException {
        if (domain.indexOf('\u200c') >= 0 || domain.indexOf('\u200d') >= 0) {
            throw TypedAddress.refusal(typed, "its domain holds an invisible joiner; type the domain's xn-- form");
        }
        List<String> labels = new ArrayList<>(List.of(DOTS.split(domain, -1)));
        if (labels.size() > 1 && labels.get(labels.size() - 1).isEmpty()) {
            labels.remove(labels.size() - 1);
        }
        try {
            return labels.stream().map(DomainName::labelToAscii).collect(Collectors.joining("."));
        } catch (IllegalArgumentException e) {
            throw TypedAddress.refusal(typed, "its domain is not a valid international domain");
        }
    }

    private static String labelToAscii(String label) {
        if (label.chars().allMatch(c -> c < 0x80)) {
            return lowerAscii(label);
        }
        // The JDK follows IDNA2003, which would turn straße.de into strasse.de: someone else's domain.
        if (label.chars().anyMatch(c -> c == 'ß' || c == 'ẞ' || c == 'ς')) {
            int[] folded = Normalizer.normalize(label, Normalizer.Form.NFKC)
                    .codePoints()
                    .map(Character::toLowerCase)
                    .toArray();
            if (!Arrays.stream(folded).allMatch(c -> c == '-' || Character.isLetterOrDigit(c))) {
                throw new IllegalArgumentException();
            }
            return "xn--" + Punycode.encode(folded);
        }
        return lowerAscii(IDN.toASCII(label, IDN.ALLOW_UNASSIGNED));
    }

    static String lowerAscii(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            if (chars[i] >= 'A' && chars[i] <= 'Z') {
                chars[i] = Character.toLowerCase(chars[i]);
            }
        }
        return new String(chars);
    }
}
