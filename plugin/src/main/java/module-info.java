/** Pairmail for Jakarta Mail messages. Start at {@link org.pairmail.plugin.MailSealer}. */
module org.pairmail.plugin {
    requires transitive jakarta.mail;
    requires transitive org.pairmail.core;

    exports org.pairmail.plugin;
}
