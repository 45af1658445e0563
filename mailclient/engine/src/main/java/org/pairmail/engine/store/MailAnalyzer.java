package org.pairmail.engine.store;

import java.text.Normalizer;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.ar.ArabicNormalizationFilter;
import org.apache.lucene.analysis.core.DecimalDigitFilter;
import org.apache.lucene.analysis.el.GreekLowerCaseFilter;
import org.apache.lucene.analysis.fa.PersianNormalizationFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;

/**
 * Words without case or accents. In scripts that have no spaces each character is a word, and a query's characters
 * must stand side by side; so a word of any length is found, one of two characters too.
 */
final class MailAnalyzer extends Analyzer {
    /** Normalizing takes quadratic time in the length of a run of marks. No language needs longer ones (UAX #15). */
    private static final Pattern ENDLESS_MARKS =
            Pattern.compile("([\\p{M}\\uff9e\\uff9f]{30})[\\p{M}\\uff9e\\uff9f]++");

    /**
     * The marks that writers may leave out, with the letter before them. Elsewhere a mark makes another letter, as in
     * Cyrillic short i, in kana and in Indic scripts.
     */
    private static final Pattern OPTIONAL_MARKS = Pattern.compile(
            "(?=\\p{Mn})(?:(?<=[\\p{IsLatin}\\p{IsGreek}\\p{IsArabic}\\p{IsHebrew}\\u0640еЕ])\\p{Mn}++|(?<=[аиоуыэюяАИОУЫЭЮЯ])[\\u0300\\u0301])");

    /** Text and queries pass here first. */
    static String normal(String text) {
        if (isAscii(text)) {
            return text;
        }
        String decomposed = Normalizer.normalize(
                ENDLESS_MARKS
                        .matcher(text.replace("\u00ad", "").replace('\u0671', '\u0627'))
                        .replaceAll("$1"),
                Normalizer.Form.NFKD);
        return Normalizer.normalize(OPTIONAL_MARKS.matcher(decomposed).replaceAll(""), Normalizer.Form.NFC);
    }

    private static boolean isAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    /** The Greek filter lowers all scripts, and makes a final sigma an ordinary one. */
    @Override
    protected TokenStreamComponents createComponents(String field) {
        Tokenizer words = new WordTokenizer();
        TokenStream lowered = new GreekLowerCaseFilter(new DecimalDigitFilter(words));
        return new TokenStreamComponents(
                words, new ASCIIFoldingFilter(new PersianNormalizationFilter(new ArabicNormalizationFilter(lowered))));
    }
}
