package org.pairmail.kdc.store;

import java.time.Duration;
import java.util.Locale;

/** A rate that the administrator can set. A whole window's allowance may be used at once. */
public enum Limit {
    /** All requests from one network address. An office may have only one. */
    SOURCE(Settings.Name.SOURCE_LIMIT, 1200, Duration.ofMinutes(1)),
    /** Those among them that show no valid credential or invitation. */
    STRANGER(Settings.Name.STRANGER_LIMIT, 60, Duration.ofMinutes(1)),
    /** The requests of all devices of one person. */
    ADDRESS(Settings.Name.ADDRESS_LIMIT, 120, Duration.ofMinutes(1)),
    /** Codes asked for one address, whether it exists or not. */
    CODE(Settings.Name.CODE_LIMIT, 3, Duration.ofHours(1));

    public static final int MAX = 1_000_000;

    private final Settings.Name setting;
    private final int usual;
    final Duration window;

    Limit(Settings.Name setting, int usual, Duration window) {
        this.setting = setting;
        this.usual = usual;
        this.window = window;
    }

    public int in(Settings settings) {
        return settings.get(setting).map(Integer::parseInt).orElse(usual);
    }

    public void set(Settings settings, int count) {
        settings.set(setting, count);
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
