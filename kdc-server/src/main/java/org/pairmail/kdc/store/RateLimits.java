package org.pairmail.kdc.store;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;

/** Token buckets in the database, so that they hold across servers. Each is kept as the time at which it is full. */
public final class RateLimits {
    private final Handle handle;
    private final long now;
    private final Settings settings;

    /**
     * A request past a limit.
     *
     * @param news whether it is the first refusal since the bucket was last full
     */
    public record Excess(Duration retryAfter, boolean news) {}

    private record Bucket(long fullAt, boolean reported) {}

    RateLimits(Handle handle, Instant now, Settings settings) {
        this.handle = handle;
        this.now = TimeUnit.MILLISECONDS.toMicros(now.toEpochMilli());
        this.settings = settings;
    }

    /** Takes one token, or says when there will be one. */
    public Optional<Excess> take(Limit limit, String key) {
        String name = limit.label() + " " + key;
        long window = TimeUnit.MICROSECONDS.convert(limit.window);
        Bucket bucket = handle.select(
                        "SELECT full_at, reported FROM rate_limits WHERE bucket = ? AND full_at > ?", name, now)
                .map((row, context) -> new Bucket(row.getLong(1), row.getLong(2) != 0))
                .findOne()
                .orElse(new Bucket(now, false));
        // A clock that was once far ahead must not shut anyone out for longer than a window.
        long fullAt = Math.min(bucket.fullAt, now + window);
        long next = fullAt + window / limit.in(settings);
        boolean allowed = next <= now + window;
        Bucket after = allowed ? new Bucket(next, bucket.reported) : new Bucket(fullAt, true);
        if (!after.equals(bucket)) {
            handle.execute("""
                    INSERT INTO rate_limits VALUES (?, ?, ?)
                    ON CONFLICT (bucket) DO UPDATE SET full_at = excluded.full_at, reported = excluded.reported""", name, after.fullAt, after.reported ? 1 : 0);
        }
        return allowed
                ? Optional.empty()
                : Optional.of(new Excess(Duration.of(next - window - now, ChronoUnit.MICROS), !bucket.reported));
    }

    public void forgetFull() {
        handle.execute("DELETE FROM rate_limits WHERE full_at <= ?", now);
    }
}
