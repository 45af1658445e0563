package org.pairmail.mailclient.store;

import java.text.Normalizer;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.pattern.PatternTokenizer;

/**
 * Words without case or accents. In scripts that have no spaces each character is a word, and a query's characters
 * must stand side by side; so a word of any length is found, one of two characters too.
 */
final class MailAnalyzer extends Analyzer {
    private static final String UNSPACED =
            "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\u30fc";
    private static final Pattern WORD =
            Pattern.compile("[" + UNSPACED + "]|[\\p{L}\\p{N}\\p{M}&&[^" + UNSPACED + "]]{1,100}");

    /** Text and queries pass here first. */
    static String normal(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC).replace("\u00ad", "");
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
        Tokenizer words = new PatternTokenizer(WORD, 0);
        return new TokenStreamComponents(words, new ASCIIFoldingFilter(new LowerCaseFilter(words)));
    }
}
