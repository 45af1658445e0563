package org.pairmail.plugin.provider;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.core.MemberKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Realm;
import org.pairmail.core.Sealer;
import org.pairmail.mime.BufferStream;
import org.pairmail.plugin.MailOpener;
import org.pairmail.plugin.OpenedMail;
import org.pairmail.protocol.device.RealmTrustPolicy;

/** Key and realm files, which are read again when they change, so that a new period needs no restart. */
final class KeyFiles implements KeySource {
    private final Settings settings;
    private List<Object> stamps = List.of();
    private List<MemberKey> keys = List.of();
    private List<Realm> realms = List.of();
    private List<KeyExpiry> expiries = List.of();

    KeyFiles(Settings settings) {
        this.settings = settings;
    }

    /** Looks at the files at intervals for as long as their session lives, so that an idle program is warned too. */
    KeyFiles watchedEvery(Duration interval) {
        watch(new WeakReference<>(this), interval);
        return this;
    }

    private static void watch(WeakReference<KeyFiles> watched, Duration interval) {
        CompletableFuture.delayedExecutor(interval.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    KeyFiles files = watched.get();
                    if (files != null) {
                        watch(watched, interval);
                        try {
                            files.keys();
                        } catch (IOException e) {
                            SessionConfiguration.LOG.log(Level.WARNING, SessionConfiguration.describe(e));
                        }
                    }
                });
    }

    private synchronized List<MemberKey> keys() throws IOException {
        List<Object> now = new ArrayList<>();
        for (Object source : Stream.concat(settings.keys().stream(), settings.realms().stream())
                .toList()) {
            now.add(source instanceof Path file ? Files.readAttributes(file, "lastModifiedTime,size,fileKey") : source);
        }
        if (!now.equals(stamps)) {
            read();
            stamps = now;
        }
        expiries.forEach(expiry -> expiry.logIfDue(settings.clock().instant()));
        return keys;
    }

    private void read() throws IOException {
        Map<String, MemberKey> byOwner = new LinkedHashMap<>();
        Map<String, KeyExpiry> latest = new LinkedHashMap<>();
        for (Object source : settings.keys()) {
            MemberKey key = keyIn(source);
            String owner = key.realm().id() + key.address();
            byOwner.merge(owner, key, MemberKey::plus);
            latest.merge(owner, new KeyExpiry(key, source), KeyExpiry::orLater);
        }
        List<Realm> all =
                new ArrayList<>(byOwner.values().stream().map(MemberKey::realm).toList());
        for (Object source : settings.realms()) {
            // Another organisation's word on single outsiders is not taken.
            all.add(realmIn(source).withPartners(List.of()));
        }
        for (Realm realm : all) {
            RealmTrustPolicy.checkNoRival(realm, all);
        }
        keys = byOwner.values().stream()
                .map(key -> key.withRealm(RealmTrustPolicy.besides(key.realm(), all)))
                .toList();
        realms = all.stream().map(realm -> RealmTrustPolicy.besides(realm, all)).toList();
        expiries = List.copyOf(latest.values());
    }

    private MemberKey keyIn(Object source) throws IOException {
        if (source instanceof ClassPathFile packed) {
            return packed.read(MemberKey::parse, settings.options());
        }
        return source instanceof Path file ? MemberKey.read(file, settings.options()) : (MemberKey) source;
    }

    private Realm realmIn(Object source) throws IOException {
        if (source instanceof ClassPathFile packed) {
            return packed.read(Realm::parse, settings.options());
        }
        return source instanceof Path file ? Realm.read(file, settings.options()) : (Realm) source;
    }

    @Override
    public synchronized List<Realm> realms() throws IOException {
        keys();
        return realms;
    }

    @Override
    public Sealer sealer(Optional<Address> author) throws IOException {
        List<MemberKey> held = keys();
        Sealer sealer = held.isEmpty()
                ? Sealer.asGuest(realms().get(0))
                : Sealer.from(held.stream()
                        .filter(key -> author.equals(Optional.of(key.address())))
                        .findFirst()
                        .orElse(held.get(0)));
        return sealer.withClock(settings.clock());
    }

    /** Files have nobody to ask. */
    @Override
    public void learn() {}

    /** Files have no holders to disagree. */
    @Override
    public void checkOutside(Address address) {}

    @Override
    public OpenedMail open(ByteBuffer mail, Instant arrival) throws IOException {
        return MailOpener.using(Opener.with(keys()))
                .withOtherRealms(realms())
                .withSizeLimit(settings.maxBytes())
                .open(BufferStream.of(mail), arrival);
    }
}
