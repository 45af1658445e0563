package org.pairmail.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A mail address in the format's canonical form, which makes it a public key. */
public final class Address {
    private static final int MAX_BYTES = 254;
    private static final String LOCAL_PUNCTUATION = ".!#$%&'*+-/=?^_`{|}~";

    private final String text;

    private Address(String text) {
        this.text = text;
    }

    /** Takes one address as people type or paste it, such as {@code Ann <Ann@Bücher.Example>}. */
    public static Address parse(String typed) throws PairmailException {
        String bare = TypedAddress.bare(typed);
        int at = bare.lastIndexOf('@');
        if (at < 0) {
            throw TypedAddress.refusal(
                    typed, bare.indexOf('＠') < 0 ? "it has no @" : "it has a full-width ＠; type a plain @");
        }
        String local = nfc(DomainName.lowerAscii(nfc(bare.substring(0, at))));
        String canonical = local + "@" + DomainName.toAscii(bare.substring(at + 1), typed);
        Optional<String> fault = faultIn(canonical);
        if (fault.isPresent()) {
            throw TypedAddress.refusal(typed, fault.get());
        }
        return new Address(canonical);
    }

    /** A reader's check, which changes nothing and does not ask for NFC. */
    static Optional<Address> ifCanonical(String text) {
        return faultIn(text).isEmpty() ? Optional.of(new Address(text)) : Optional.empty();
    }

    private static Optional<String> faultIn(String text) {
        int at = text.lastIndexOf('@');
        if (at <= 0) {
            return Optional.of("it has nothing before the @");
        }
        if (text.getBytes(UTF_8).length > MAX_BYTES) {
            return Optional.of("it is longer than the limit of " + MAX_BYTES + " bytes");
        }
        if (!DomainName.isCanonical(text.substring(at + 1))) {
            return Optional.of("what follows the @ is not a domain");
        }
        OptionalInt refused = text.substring(0, at)
                .codePoints()
                .filter(c -> !isAllowedInLocalPart(c))
                .findFirst();
        return refused.isEmpty()
                ? Optional.empty()
                : Optional.of("it has " + nameOf(refused.getAsInt()) + " before the @");
    }

    private static boolean isAllowedInLocalPart(int c) {
        if (c <= 0xa0) {
            return within(c, 'a', 'z') || within(c, '0', '9') || LOCAL_PUNCTUATION.indexOf(c) >= 0;
        }
        return "\u00ad\u061c\u3000\ufeff\uff20".indexOf(c) < 0
                && !within(c, 0x2000, 0x200f)
                && !within(c, 0x2028, 0x202f)
                && !within(c, 0x205f, 0x206f)
                && !within(c, Character.MIN_SURROGATE, Character.MAX_SURROGATE);
    }

    private static boolean within(int c, int first, int last) {
        return c >= first && c <= last;
    }

    private static String nameOf(int c) {
        if (c == ' ') {
            return "a space";
        }
        return within(c, '!', '~')
                ? "the character " + (char) c
                : String.format(Locale.ROOT, "the character U+%04X", c);
    }

    private static String nfc(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    /** In ASCII: an international domain has its {@code xn--} form. */
    public String domain() {
        return text.substring(text.lastIndexOf('@') + 1);
    }

    byte[] utf8() {
        return text.getBytes(UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** The canonical form. */
    @Override
    public String toString() {
        return text;
    }
}
