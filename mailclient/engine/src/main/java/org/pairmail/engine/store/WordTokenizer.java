package org.pairmail.engine.store;

import java.io.IOException;
import java.lang.Character.UnicodeScript;
import java.util.EnumSet;
import java.util.Set;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.util.ArrayUtil;

/** Cuts text into runs of letters, numbers and marks. In scripts that have no spaces, each character is a word. */
final class WordTokenizer extends Tokenizer {
    private static final int MAX_CODE_POINTS = 100;
    private static final int FIRST_UNSPACED = 0x0e00;
    private static final int PROLONGED_SOUND_MARK = 0x30fc;
    private static final Set<UnicodeScript> UNSPACED = EnumSet.of(
            UnicodeScript.HAN,
            UnicodeScript.HIRAGANA,
            UnicodeScript.KATAKANA,
            UnicodeScript.HANGUL,
            UnicodeScript.THAI,
            UnicodeScript.LAO,
            UnicodeScript.KHMER);

    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private char[] text = new char[1 << 10];
    private int length;
    private int position;

    @Override
    public void reset() throws IOException {
        super.reset();
        position = 0;
        length = 0;
        for (int count = 0; count >= 0; count = input.read(text, length, text.length - length)) {
            length += count;
            text = ArrayUtil.grow(text, length + 1);
        }
    }

    @Override
    public boolean incrementToken() {
        clearAttributes();
        int start = position;
        int count = 0;
        while (position < length && count < MAX_CODE_POINTS) {
            int next = Character.codePointAt(text, position, length);
            boolean alone = isUnspaced(next);
            boolean belongs = alone || isPartOfAWord(next);
            if (count > 0 && (alone || !belongs)) {
                break;
            }
            position += Character.charCount(next);
            if (belongs) {
                count = alone ? MAX_CODE_POINTS : count + 1;
            } else {
                start = position;
            }
        }
        term.copyBuffer(text, start, position - start);
        return count > 0;
    }

    private static boolean isUnspaced(int codePoint) {
        return codePoint >= FIRST_UNSPACED
                && (codePoint == PROLONGED_SOUND_MARK || UNSPACED.contains(UnicodeScript.of(codePoint)));
    }

    private static boolean isPartOfAWord(int codePoint) {
        return Character.isLetterOrDigit(codePoint)
                || switch (Character.getType(codePoint)) {
                    case Character.LETTER_NUMBER,
                            Character.OTHER_NUMBER,
                            Character.NON_SPACING_MARK,
                            Character.COMBINING_SPACING_MARK,
                            Character.ENCLOSING_MARK -> true;
                    default -> false;
                };
    }
}
