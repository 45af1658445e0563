package org.pairmail.mailclient.mail;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.pairmail.core.PairmailException;

/**
 * A mail that is being written. The recipients are still as they were typed. These names are stored.
 *
 * @param from empty for the account's own address
 * @param references the IDs of the mails that it answers, the direct parent last
 * @param quotesSealed whether it holds text of a mail that was encrypted
 */
public record Draft(
        String from,
        String to,
        String cc,
        String bcc,
        String subject,
        String text,
        List<Enclosure> attachments,
        List<String> references,
        boolean quotesSealed) {
    public static final Draft EMPTY = of("", "", "");

    public static Draft of(String to, String subject, String text) {
        return new Draft("", to, "", "", subject, text, List.of(), List.of(), false);
    }

    public Draft withFrom(String address) {
        return new Draft(address, to, cc, bcc, subject, text, attachments, references, quotesSealed);
    }

    public Draft withRecipients(String newTo, String newCc, String newBcc) {
        return new Draft(from, newTo, newCc, newBcc, subject, text, attachments, references, quotesSealed);
    }

    public Draft withWords(String newSubject, String newText) {
        return new Draft(from, to, cc, bcc, newSubject, newText, attachments, references, quotesSealed);
    }

    public Draft withAttachments(List<Enclosure> files) {
        return new Draft(from, to, cc, bcc, subject, text, List.copyOf(files), references, quotesSealed);
    }

    /** It goes above anything that is quoted. */
    public Draft signed(String signature) {
        return signature.isBlank()
                ? this
                : withWords(subject, "\n\n-- \n" + signature.strip() + "\n" + text.replaceFirst("^\n", ""));
    }

    /** Those of To, Cc and Bcc, each once, in their canonical form. */
    public List<String> recipients() throws PairmailException {
        Set<String> all = new LinkedHashSet<>();
        for (String typed : List.of(to, cc, bcc)) {
            Recipients.parse(typed).forEach(mailbox -> all.add(mailbox.address()));
        }
        return List.copyOf(all);
    }

    @Override
    public String toString() {
        return "Draft[hidden]";
    }
}
