package org.pairmail.protocol.device;

import java.time.Instant;
import java.util.Optional;
import org.pairmail.core.Realm;

/**
 * Another organisation's realm, as a reader may believe it.
 *
 * @param realm with just the domains that it is pinned for
 * @param replacedAt when another realm took its place for those domains
 */
public record PinnedRealm(Realm realm, Optional<Instant> replacedAt) {}
