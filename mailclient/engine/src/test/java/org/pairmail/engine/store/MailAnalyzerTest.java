package org.pairmail.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MailAnalyzerTest {
    private static boolean finds(String query, String text) throws IOException {
        try (Directory index = new ByteBuffersDirectory();
                IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(new MailAnalyzer()))) {
            writer.addDocument(List.of(new TextField(SearchIndex.ALL, MailAnalyzer.normal(text), Field.Store.NO)));
            return new IndexSearcher(DirectoryReader.open(writer))
                            .count(SearchQuery.parse(query, ZoneOffset.UTC, List.of(), List.of())
                                    .asWordsAlone()
                                    .orElseThrow())
                    == 1;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "οδός, ΟΔΟΣ",
        "προϋπολογισμός, προυπολογισμοσ",
        "ἀρχῇ, αρχη",
        "счёт, СЧЕТ",
        "ЁЛКА, елка",
        "за́мок, замок",
        "مُحَمَّد, محمد",
        "أحمد, احمد",
        "كتـــاب, کتاب",
        "هٰذا, هذا",
        "١٢٣, 123",
        "שָׁלוֹם, שלום",
        "Việt, viet",
        "İstanbul, ISTANBUL",
        "Łódź, lodz",
        "Straße, STRASSE"
    })
    void bothSpellingsFindEachOther(String one, String other) throws IOException {
        assertThat(finds(one, "a " + other + " b")).isTrue();
        assertThat(finds(other, "a " + one + " b")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"мой, мои", "їх, іх", "がき, かき", "कुल, कल"})
    void marksThatMakeAnotherLetterCount(String one, String other) throws IOException {
        assertThat(finds(one, one)).isTrue();
        assertThat(finds(one, other)).isFalse();
    }

    /** The pattern is the rule, by which stored indexes were made too. */
    @Test
    void wordsAreCutAsThePatternSays() throws IOException {
        String unspaced =
                "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\u30fc";
        Pattern word = Pattern.compile("[" + unspaced + "]|[\\p{L}\\p{N}\\p{M}&&[^" + unspaced + "]]{1,100}");
        StringBuilder text = new StringBuilder("x".repeat(250));
        IntStream.range(0, 0x21000).forEach(each -> text.appendCodePoint(each).append(each % 3 == 0 ? "a" : ""));

        List<String> words = new ArrayList<>();
        try (WordTokenizer tokenizer = new WordTokenizer()) {
            tokenizer.setReader(new StringReader(text.toString()));
            tokenizer.reset();
            while (tokenizer.incrementToken()) {
                words.add(tokenizer.getAttribute(CharTermAttribute.class).toString());
            }
        }

        assertThat(words)
                .isEqualTo(word.matcher(text).results().map(MatchResult::group).toList());
    }
}
