package org.pairmail.mailclient.ui;

import java.util.Optional;
import org.kordamp.ikonli.feather.Feather;
import org.pairmail.mailclient.store.MailFolder;

/** What the list shows: a folder, or else the outbox. */
record Place(Optional<MailFolder> folder, int count) {
    static final Place NO_FOLDER = new Place(Optional.empty(), 0);

    long id() {
        return folder.map(MailFolder::id).orElse(0L);
    }

    boolean is(MailFolder.Role role) {
        return folder.filter(own -> own.role() == role).isPresent();
    }

    String name() {
        return folder.map(Place::nameOf).orElseGet(() -> Words.of("folder.OUTBOX"));
    }

    static String nameOf(MailFolder folder) {
        return folder.role() == MailFolder.Role.OTHER ? folder.path() : Words.of("folder." + folder.role());
    }

    Feather icon() {
        return folder.map(own -> switch (own.role()) {
                    case INBOX -> Feather.INBOX;
                    case DRAFTS -> Feather.FILE_TEXT;
                    case SENT -> Feather.SEND;
                    case ARCHIVE -> Feather.ARCHIVE;
                    case JUNK -> Feather.SLASH;
                    case TRASH -> Feather.TRASH_2;
                    case OTHER -> Feather.FOLDER;
                })
                .orElse(Feather.UPLOAD);
    }
}
