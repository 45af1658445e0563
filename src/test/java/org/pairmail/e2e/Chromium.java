package org.pairmail.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.selenium.AxeBuilder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Debian's Chromium without a window. Every name but localhost and 127.0.0.1 is unknown to it, so it reaches nothing else. */
final class Chromium implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final ChromeDriver driver;

    Chromium(Path profile) {
        Needs.program("chromium", "chromium");
        Needs.program("chromedriver", "chromium-driver");
        ChromeOptions options = new ChromeOptions()
                .setBinary("/usr/bin/chromium")
                .addArguments(
                        "--headless=new",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--hide-scrollbars",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + profile);
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File("/usr/bin/chromedriver"))
                        .build(),
                options);
        driver.executeCdpCommand("Browser.setDownloadBehavior", Map.of("behavior", "deny"));
        driver.manage().timeouts().scriptTimeout(PATIENCE);
    }

    void show(int width, boolean dark) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 860, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light"))));
    }

    String text() {
        return (String) driver.executeScript("return document.querySelector('main')?.innerText ?? ''");
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** Clicks a button or a link in the page's content, and waits for the words. */
    void click(String label, String expected) {
        driver.findElement(By.xpath("//main//*[self::button or self::a][.='" + label + "']"))
                .click();
        await(expected);
    }

    void await(String words) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!shows(words) && System.nanoTime() < deadline) {
            LockSupport.parkNanos(20_000_000);
        }
        assertThat(text()).contains(words);
    }

    private boolean shows(String words) {
        try {
            return text().contains(words) && "complete".equals(driver.executeScript("return document.readyState"));
        } catch (WebDriverException whileItLoads) {
            return false;
        }
    }

    void press(CharSequence keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    /** Presses Tab until the focus is on something with that text or name, and checks that the focus shows. */
    void tabTo(String label) {
        String focused = "const e = document.activeElement; return e.name || e.innerText";
        for (int i = 0; i < 60 && !label.equals(driver.executeScript(focused)); i++) {
            press(Keys.TAB);
        }
        assertThat(driver.executeScript(focused)).isEqualTo(label);
        assertThat(driver.switchTo().activeElement().getCssValue("outline-style"))
                .isEqualTo("solid");
    }

    /** What axe-core finds against WCAG 2.2 AA and its best practices, or only against the named rules. */
    List<String> accessibilityFaults(String... rules) throws IOException {
        if (Boolean.FALSE.equals(driver.executeScript("return 'axe' in window"))) {
            try (InputStream axe = AxeBuilder.class.getResourceAsStream("/axe.min.js")) {
                driver.executeScript(new String(axe.readAllBytes(), UTF_8));
            }
        }
        Object found = driver.executeAsyncScript("""
                const [rules, done] = arguments;
                const tags = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice'];
                axe.run({runOnly: rules.length ? rules : tags, resultTypes: ['violations'], preload: false}).then(
                    result => done(result.violations.map(each => each.id + ' at ' + each.nodes[0].html)),
                    error => done([String(error)]));""", List.of(rules));
        return ((List<?>) found).stream().map(String::valueOf).toList();
    }

    boolean scrollsSideways() {
        return (Boolean) driver.executeScript(
                "return document.documentElement.scrollWidth > document.documentElement.clientWidth");
    }

    /** Violations of the content security policy and scripts' errors since the last call. A page's own status is none. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("responded with a status of 4"))
                .toList();
    }

    void saveScreenshot(Path file) throws IOException {
        Map<String, Object> shot =
                driver.executeCdpCommand("Page.captureScreenshot", Map.of("captureBeyondViewport", true));
        Files.createDirectories(file.getParent());
        Files.write(file, Base64.getDecoder().decode((String) shot.get("data")));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
