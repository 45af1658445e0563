package org.pairmail.engine.net;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.angus.mail.iap.ParsingException;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;
import org.eclipse.angus.mail.imap.protocol.Status;
import org.pairmail.engine.mail.ImapKeywords;
import org.pairmail.engine.net.ImapSession.KnownFolder;

/**
 * Finds the folders in which nothing has changed, with one wait for the server. Where it numbers its changes, STATUS tells.
 * Elsewhere STATUS would miss a flag, so each folder is opened and searched. Any doubt counts as a change.
 */
final class FolderSurvey {
    private final AngusImapSession session;
    private final Set<String> unchanged = new HashSet<>();

    /** {@code keywords} are those that are searched for. */
    private record Inspection(
            KnownFolder folder, Set<String> keywords, Pipeline.Request opening, List<Pipeline.Request> searches) {}

    private FolderSurvey(AngusImapSession session) {
        this.session = session;
    }

    static Set<String> unchangedAmong(AngusImapSession session, List<KnownFolder> known) throws IOException {
        FolderSurvey survey = new FolderSurvey(session);
        List<KnownFolder> folders =
                known.stream().filter(folder -> Pipeline.takes(folder.name())).toList();
        // The STATUS of the selected folder may be out of date.
        survey.byStatus(folders.stream()
                .filter(folder -> folder.modseq() > 0
                        && session.protocol.hasCapability("CONDSTORE")
                        && !session.mayHaveSelected(folder.name()))
                .toList());
        Map<String, Set<String>> keywords = new HashMap<>();
        List<KnownFolder> unnumbered =
                folders.stream().filter(folder -> folder.modseq() == 0).toList();
        // The second round is for keywords that a folder names, and that none of its mail was known to have.
        survey.bySearch(survey.bySearch(unnumbered, keywords), keywords);
        return survey.unchanged;
    }

    private void byStatus(List<KnownFolder> folders) throws IOException {
        Pipeline pipeline = new Pipeline(session);
        List<Pipeline.Request> requests = folders.stream()
                .map(folder -> pipeline.add("STATUS", folder.name(), "(MESSAGES UIDVALIDITY HIGHESTMODSEQ)"))
                .toList();
        pipeline.run();
        Map<String, Status> statuses = new HashMap<>();
        requests.stream()
                .filter(Pipeline.Request::isAccepted)
                .flatMap(request -> request.responses.stream())
                .flatMap(response -> statusIn(response).stream())
                .forEach(status -> statuses.put(status.mbox.equalsIgnoreCase("INBOX") ? "INBOX" : status.mbox, status));
        for (KnownFolder folder : folders) {
            Status now = statuses.get(folder.name());
            if (now != null
                    && now.uidvalidity == folder.validity()
                    && now.highestmodseq == folder.modseq()
                    && now.total == folder.count()) {
                unchanged.add(folder.name());
            }
        }
    }

    private static Optional<Status> statusIn(Response response) {
        try {
            return response instanceof IMAPResponse status && status.keyEquals("STATUS")
                    ? Optional.of(new Status(status))
                    : Optional.empty();
        } catch (ParsingException unreadable) {
            return Optional.empty();
        }
    }

    /** Returns the folders that name further keywords, and puts those into {@code named}. */
    private List<KnownFolder> bySearch(List<KnownFolder> folders, Map<String, Set<String>> named) throws IOException {
        Pipeline pipeline = new Pipeline(session);
        List<Inspection> inspections = new ArrayList<>();
        for (KnownFolder folder : folders) {
            Set<String> keywords = new HashSet<>(named.getOrDefault(folder.name(), Set.of()));
            folder.keywords().values().forEach(keywords::addAll);
            Pipeline.Request opening = pipeline.add("EXAMINE", folder.name());
            List<String> searches = FlagSearch.forAnyChange(
                    new TreeMap<>(folder.flags()), folder.keywords(), keywords, session.uidCommands.mailsAtATime());
            inspections.add(new Inspection(
                    folder,
                    keywords,
                    opening,
                    searches.stream()
                            .map(search -> pipeline.add("UID SEARCH " + search))
                            .toList()));
        }
        if (!folders.isEmpty()) {
            session.noteSelecting(folders.get(folders.size() - 1).name());
        }
        pipeline.run();
        List<KnownFolder> again = new ArrayList<>();
        for (Inspection inspection : inspections) {
            KnownFolder folder = inspection.folder;
            Optional<Set<String>> inUse = infoIn(inspection.opening)
                    .filter(info -> info.uidvalidity == folder.validity() && info.total == folder.count())
                    .filter(info -> foundNothing(inspection.searches))
                    .map(info -> info.availableFlags == null || info.total == 0
                            ? Set.of()
                            : ImapKeywords.tracked(List.of(info.availableFlags.getUserFlags())));
            if (inUse.filter(inspection.keywords::containsAll).isPresent()) {
                unchanged.add(folder.name());
            } else if (inUse.isPresent()) {
                named.put(folder.name(), inUse.get());
                again.add(folder);
            }
        }
        return again;
    }

    private static Optional<MailboxInfo> infoIn(Pipeline.Request opening) {
        try {
            return opening.isAccepted()
                    ? Optional.of(new MailboxInfo(opening.responses.toArray(Response[]::new)))
                    : Optional.empty();
        } catch (ParsingException unreadable) {
            return Optional.empty();
        }
    }

    /** Each must have said so. */
    private static boolean foundNothing(List<Pipeline.Request> searches) {
        Response[] responses =
                searches.stream().flatMap(search -> search.responses.stream()).toArray(Response[]::new);
        long answers = Stream.of(responses)
                .filter(response -> response instanceof IMAPResponse found && found.keyEquals("SEARCH"))
                .count();
        return answers == searches.size()
                && searches.stream().allMatch(Pipeline.Request::isAccepted)
                && MessageLimit.in(responses).isEmpty()
                && AngusSelectedFolder.uidsIn(responses).isEmpty();
    }
}
