package org.pairmail.engine;

import java.util.ServiceLoader;

/** Runs, in this process, the commands that the user starts elsewhere. The app finds it by {@link ServiceLoader}. */
public interface CommandServer {
    /** Serving, which ends before the vault is locked. */
    interface Serving extends AutoCloseable {
        /** It takes no more commands, and cancels those that run. */
        @Override
        void close();
    }

    /** Returns at once. {@code afterEach} runs in a command's thread, when that may have changed the store. */
    Serving serve(MailService service, Runnable afterEach);
}
