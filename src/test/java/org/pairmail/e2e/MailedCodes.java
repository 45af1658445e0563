package org.pairmail.e2e;

import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.engine.vault.SelfEnrolment;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.CodeMailer;
import org.pairmail.kdc.Outsiders;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.MailEndpoint;

/** The way by which key servers mail codes to outsiders. */
final class MailedCodes implements AutoCloseable {
    final ScriptedSmtp smtp = new ScriptedSmtp();

    MailedCodes() throws IOException {}

    void allowOutsiders(Administration administration, ServerSecrets secrets, int limit) throws IOException {
        administration
                .mailSettings()
                .set(
                        secrets,
                        new CodeMailer(
                                MailEndpoint.smtp(smtp.at(), Optional.empty()), true, "kdc@example.test", "", "", ""));
        new Outsiders(administration).allow(limit);
    }

    static String codeIn(String mail) {
        return mail.replaceFirst("(?s).*\n +([A-Z2-7-]{55}).*", "$1");
    }

    /** Asks for a code, and reads it from the mail. */
    Invitation invitation(URI kdc, String address) throws Exception {
        int before = smtp.taken.size();
        SelfEnrolment enrolment = new SelfEnrolment(kdc, Address.parse(address));
        enrolment.requestCode();
        MailCase.await("the code", () -> smtp.taken.size() > before);
        return enrolment.withCode(codeIn(smtp.taken.get(before)), KeyServer.OPTIONS);
    }

    @Override
    public void close() throws IOException {
        smtp.close();
    }
}
