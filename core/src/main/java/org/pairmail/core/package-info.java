/**
 * Seals and opens Pairmail envelopes.
 *
 * <pre>{@code
 * MemberKey ann = MemberKey.read(Path.of("ann.key"));
 * Sealer.from(ann).seal(plaintext, envelope, List.of(Address.parse("bob@example.org")));
 *
 * MemberKey bob = MemberKey.read(Path.of("bob.key"));
 * Receipt receipt = Opener.with(bob).open(envelope, plaintext);
 * }</pre>
 *
 * <p>Every type is immutable and safe to share between threads. Streams are never closed.
 */
@NullMarked
package org.pairmail.core;

import org.jspecify.annotations.NullMarked;
