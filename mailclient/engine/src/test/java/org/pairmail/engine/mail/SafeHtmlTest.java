package org.pairmail.engine.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.engine.mail.content.AttachedFile;
import org.pairmail.engine.mail.content.MailContent;

class SafeHtmlTest {
    private static ShownMail mailOf(String html) throws IOException {
        return ShownMail.unprotected(
                ("Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n\n" + html
                                + "\n--b\nContent-Type: image/png\nContent-ID: <logo@x>\n\nPNG\n--b\nContent-Type: image/svg+xml\nContent-ID: <vector@x>\n\n<svg/>\n--b--")
                        .getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<script src=//evil></script><script>evil()</script><p onclick=evil()>",
                "<img src=http://evil/a srcset='http://evil/b 2x' onerror=evil()><input type=image src=//evil>",
                "<link rel=stylesheet href=//evil><base href=//evil><meta http-equiv=refresh content='0;url=//evil'>",
                "<iframe src=//evil></iframe><object data=//evil></object><video poster=//evil></video><form action=//evil></form>",
                "<body background=//evil><table background=//evil><svg><image href=//evil /></svg>",
                "<a href='javascript:evil()'>x</a><a href=https://evil/ ping=//evil target=_top>y</a><a href=file:///evil>z</a>",
                "<img src='data:image/svg+xml;base64,evil'><img src=file:///evil>"
            })
    void nothingThatRunsLoadsOrLeadsAwayIsLeft(String html) throws IOException {
        assertThat(SafeHtml.of(mailOf(html).content(), false).page())
                .doesNotContain("evil")
                .contains("default-src 'none'");
    }

    @Test
    void stylesStayButCannotLoadOrLeaveTheirElement() throws IOException {
        String page = SafeHtml.of(
                        mailOf(
                                        "<style>@import 'x';p{color:red;background:URL (x)}b{background:u\\72l(x)}é<\\/style></style><p style='background:url(x)'>")
                                .content(),
                        true)
                .page();

        assertThat(page).contains("color:red").doesNotContainIgnoringCase("url").doesNotContain("@import", "\\");
        assertThat(Jsoup.parse(page).body().text()).isEmpty();
    }

    @Test
    void onlyInlineImagesShowAtFirst() throws IOException {
        MailContent content = mailOf(
                        "<img src=cid:logo@x><img src=cid:vector@x><img src=https://a.test/p.png><a href=https://a.test/>😀</a>")
                .content();
        SafeHtml blocked = SafeHtml.of(content, false);

        assertThat(Jsoup.parse(blocked.page()).select("img").eachAttr("src"))
                .containsExactly("data:image/png;base64,UE5H");
        assertThat(blocked.hasRemote()).isTrue();
        assertThat(blocked.links()).containsExactly("https://a.test/");
        assertThat(blocked.page()).contains("&#x1f600;");
    }

    @Test
    void remoteImagesShowWhenAskedFor() throws IOException {
        MailContent content = mailOf(
                        "<img src=cid:logo@x><img src=cid:vector@x><img src=https://a.test/p.png><a href=https://a.test/>😀</a>")
                .content();
        assertThat(SafeHtml.of(content, true).page()).contains("src=\"https://a.test/p.png\"");
    }

    @Test
    void scriptsThatTheWebViewCannotShapeAreShownAsText() throws IOException {
        assertThat(SafeHtml.suits(mailOf("<p>&#2344;&#2350;"))).isFalse();
        assertThat(SafeHtml.suits(mailOf("<p>会議"))).isTrue();
    }

    @Test
    void arabicLettersAreJoined() throws IOException {
        assertThat(Jsoup.parse(SafeHtml.of(
                                        mailOf("<p>\u0645\u0631 \u0644\u0627").content(), false)
                                .page())
                        .text())
                .isEqualTo("\ufee3\ufeae \ufefb");
    }

    @Test
    void onPaperAMailCannotHideItsHeading() throws IOException {
        String paper = SafeHtml.of(
                        mailOf("<style>h3{display:none}</style><p>Pay").content(), false)
                .printedUnder("<b>Bill", List.of("From: zoe"));

        assertThat(paper).doesNotContain("display:none").contains("default-src 'none'");
        assertThat(Jsoup.parse(paper).text()).isEqualTo("<b>Bill From: zoe Pay");
    }

    @Test
    void itKnowsWhichFilesItShows() throws IOException {
        assertThat(SafeHtml.of(
                                mailOf("<img src=cid:logo@x><img src=cid:vector@x>")
                                        .content(),
                                false)
                        .pictures())
                .extracting(AttachedFile::mediaType)
                .containsExactly("image/png");
    }

    @Test
    void picturesInTheTextAreNoAttachments() throws IOException {
        assertThat(List.of(
                        mailOf("<img src=cid:logo@x><img src='cid:vector%40x'>").hasAttachments(),
                        mailOf("<img src=cid:logo@x>").hasAttachments()))
                .containsExactly(false, true);
    }

    @Test
    void emptyLinesAtTheEndAreNotPrinted() throws IOException {
        String paper = SafeHtml.of(
                        mailOf("<div>a<br>b<br></div><p>&nbsp;</p><div><br></div>")
                                .content(),
                        false)
                .printedUnder("", List.of());
        assertThat(Jsoup.parse(paper).select("br, p")).hasSize(1);
    }
}
