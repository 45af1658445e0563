package org.pairmail.engine.vault;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.pairmail.core.Options;
import org.pairmail.core.PairmailException;
import org.pairmail.core.Realm;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.client.DeviceCredentials;
import org.pairmail.protocol.device.Enrolment;
import org.pairmail.protocol.device.EnrolmentStore;
import org.pairmail.protocol.device.Enrolments;
import org.pairmail.support.Tokens;

/** Keeps enrolments in the vault. */
final class VaultEnrolmentStore implements EnrolmentStore {
    private final Vault vault;
    private final Map<String, Realm> realmsByText = new ConcurrentHashMap<>();

    VaultEnrolmentStore(Vault vault) {
        this.vault = vault;
    }

    @Override
    public Enrolments enrolments() {
        return vault.contents().allEnrolments();
    }

    @Override
    public void change(UnaryOperator<Enrolments> change) throws IOException {
        vault.update(contents -> contents.withEnrolments(change.apply(contents.allEnrolments())));
    }

    @Override
    public DeviceCredentials saveAttempt(Invitation invitation) throws IOException {
        String attempt = Tokens.hash(invitation.toLine());
        vault.update(contents -> contents.withAttempt(attempt, DeviceCredentials.invitedBy(invitation)));
        return requireNonNull(vault.contents().attempts().get(attempt));
    }

    @Override
    public Realm realmIn(String text) throws PairmailException {
        Realm realm = realmsByText.get(text);
        if (realm == null) {
            realm = Realm.parse(text, options());
            realmsByText.put(text, realm);
        }
        return realm;
    }

    List<Realm> realmsIn(List<String> texts) throws PairmailException {
        List<Realm> realms = new ArrayList<>();
        for (String text : texts) {
            realms.add(realmIn(text));
        }
        return realms;
    }

    List<Realm> enrolledRealms() throws PairmailException {
        return realmsIn(enrolments().current().stream().map(Enrolment::realm).toList());
    }

    @Override
    public List<Realm> ownPins() throws PairmailException {
        return realmsIn(vault.contents().realms());
    }

    @Override
    public String pairKeys(String name) {
        return vault.contents().pairKeys().getOrDefault(name, "");
    }

    @Override
    public Clock clock() {
        return vault.profile.clock();
    }

    @Override
    public Options options() {
        return vault.profile.options();
    }
}
