package org.pairmail.bridge.folders;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pairmail.bridge.mailbox.Flag;
import org.pairmail.bridge.mailbox.Flags;
import org.pairmail.bridge.presenting.Colleagues;
import org.pairmail.bridge.presenting.Presentation;
import org.pairmail.bridge.presenting.Presenter;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.store.MailChanges;
import org.pairmail.engine.store.MailFolder;

/** One comparison of some mail's rows with its messages, which finds what has to change in the mailboxes. */
final class Reconciliation {

    final Update update;
    /** The rows whose mail has to be presented, for the first time or anew. */
    final List<MailChanges.State> unpresented = new ArrayList<>();

    private final MessageIndex index;
    private final FlagMapping flags;
    private final Presenter presenter;
    private final Map<Long, Presentation> fresh;
    private final Map<Long, Presented> kept = new HashMap<>();
    private final Map<Long, List<Message>> byRow = new HashMap<>();
    private final Set<Message> unmatched = new HashSet<>();

    private record Place(long folder, long content) {}

    /** {@code fresh} has what has just been presented, by content. */
    Reconciliation(MessageIndex index, FlagMapping flags, Presenter presenter, Map<Long, Presentation> fresh) {
        this.index = index;
        this.flags = flags;
        this.presenter = presenter;
        this.fresh = fresh;
        update = new Update(index);
    }

    /** {@code visible} has all rows of these {@code contents} that are to be shown. New UIDs go by the time of arrival. */
    void run(Set<Long> contents, List<MailChanges.State> visible) {
        contents.forEach(content -> unmatched.addAll(index.showing(content)));
        unmatched.forEach(message -> byRow.computeIfAbsent(message.source().row(), unused -> new ArrayList<>())
                .add(message));
        // With labels, two rows of a mail are in one folder until the server has heard of the move.
        Map<Place, MailChanges.State> places = new LinkedHashMap<>();
        visible.stream()
                .sorted(Comparator.comparing(state -> state.row().arrival()))
                .forEach(state -> places.putIfAbsent(
                        new Place(folderOf(state), state.row().contentId()), state));
        Map<Place, Message> matches = new HashMap<>();
        places.forEach((place, state) -> messagesOf(state)
                .filter(message -> message.folder() == place.folder)
                .findFirst()
                .ifPresent(message -> matches.put(place, message)));
        matches.values().forEach(unmatched::remove);
        places.forEach((place, state) -> {
            Message match = matches.get(place);
            if (match == null) {
                add(state);
            } else {
                refresh(match, state);
            }
        });
        unmatched.forEach(update::remove);
    }

    private static long folderOf(MailChanges.State state) {
        return state.row().folder().orElseThrow();
    }

    /** A row gets a new content id when it is uploaded to a server with labels, and a content a new row when it is moved there. */
    private Stream<Message> messagesOf(MailChanges.State state) {
        Message.Source source = Message.Source.of(state.row());
        return Stream.concat(
                        byRow.getOrDefault(source.row(), List.of()).stream(), index.showing(source.content()).stream())
                .filter(message -> message.source().print() == source.print());
    }

    private void add(MailChanges.State state) {
        Optional<Message> moved = messagesOf(state).filter(unmatched::contains).findFirst();
        Optional<Presented> known = moved.or(() ->
                        messagesOf(state).filter(other -> !other.isAsGiven()).findFirst())
                .map(Message::presented)
                .filter(presented -> moved.isPresent() || !isOutdated(presented.basis(), state));
        Optional<Presented> presented = known.or(() -> freshFor(state).map(bytes -> keep(state, bytes)));
        if (presented.isPresent()) {
            Flags before = moved.map(message -> message.flags().minus(Flags.of(Flag.DELETED)))
                    .orElse(Flags.NONE);
            add(state, presented.get(), before);
        }
        if (presented.isEmpty() || isOutdated(presented.get().basis(), state)) {
            unpresented.add(state);
        }
    }

    private void add(MailChanges.State state, Presented presented, Flags before) {
        update.add(
                folderOf(state),
                presented,
                Message.Source.of(state.row()),
                flags.of(state, before, presented.basis()),
                state.row().arrival().atOffset(ZoneOffset.UTC));
    }

    private void refresh(Message message, MailChanges.State state) {
        Presentation.Basis basis = message.presented().basis();
        if (isOutdated(basis, state)) {
            Optional<Presentation> better = freshFor(state).filter(bytes -> replaces(bytes.basis(), basis));
            if (better.isPresent()) {
                update.remove(message);
                add(state, keep(state, better.get()), message.flags());
                return;
            }
            unpresented.add(state);
        }
        update.change(
                message,
                flags.of(state, message.flags(), basis),
                Message.Source.of(state.row()).asAdopted(message.source().adopted()));
    }

    /** What has been opened stays open, so that passing trouble with a key takes no mail away. */
    private static boolean replaces(Presentation.Basis next, Presentation.Basis shown) {
        Optional<Protection.Level> unreadable = Optional.of(Protection.Level.UNREADABLE);
        return !next.looksLike(shown)
                && (!next.status().equals(unreadable)
                        || (shown.status().equals(unreadable) && (next.whole() || !shown.whole())));
    }

    private boolean isOutdated(Presentation.Basis basis, MailChanges.State state) {
        if (!basis.whole() && state.atHand()) {
            return true;
        }
        if (basis.status().isEmpty()) {
            return false;
        }
        boolean otherStatus = state.level().isPresent()
                && !state.level().equals(basis.status())
                && state.level().get() != Protection.Level.UNREADABLE;
        Presentation.Remote refused =
                presenter.remoteContentAllowed() ? Presentation.Remote.REMOVED : Presentation.Remote.ALLOWED;
        // Gmail files under Sent whatever arrives with the user's address as its sender.
        boolean incoming = basis.proof() == Colleagues.Proof.FILED_BY_THE_USER
                && index.folder(folderOf(state)).orElseThrow().folder().role() == MailFolder.Role.INBOX;
        return otherStatus
                || basis.remote() == refused
                || basis.warned()
                        != presenter
                                .forArrival(state.row().arrival())
                                .needsWarning(
                                        basis.senders(),
                                        incoming ? Colleagues.Proof.NONE : basis.proof(),
                                        basis.status());
    }

    private Optional<Presentation> freshFor(MailChanges.State state) {
        return Optional.ofNullable(fresh.get(state.row().contentId()));
    }

    private Presented keep(MailChanges.State state, Presentation bytes) {
        return kept.computeIfAbsent(state.row().contentId(), unused -> update.keep(bytes));
    }
}
