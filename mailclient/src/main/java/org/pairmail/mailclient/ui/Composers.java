package org.pairmail.mailclient.ui;

import java.util.ArrayList;
import java.util.List;
import org.pairmail.mailclient.service.Composition;

/** The composer windows that are open. */
final class Composers {
    private final MailModel mail;
    private final List<ComposerWindow> open = new ArrayList<>();

    Composers(MailModel mail) {
        this.mail = mail;
    }

    void open(Composition composition) {
        if (mail.isClosed()) {
            return;
        }
        ComposerWindow window = new ComposerWindow(new ComposerModel(mail, composition), mail.surroundings.dialogs());
        open.add(window);
        window.showOver(mail.window, () -> {
            open.remove(window);
            mail.changed();
        });
        mail.reload();
    }

    /** {@code then} does not run if one of them has to stay, as while it sends or when its draft cannot be saved. */
    void closeAll(Runnable then) {
        if (open.isEmpty()) {
            then.run();
        } else {
            open.get(0).close(() -> closeAll(then));
        }
    }
}
