package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.kdc.Outsiders;
import org.pairmail.kdc.Recoveries;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AdministratorRows;
import org.pairmail.kdc.store.RecoveryRow;
import org.pairmail.kdc.store.SignOnBindings;
import org.pairmail.kdc.store.Transaction;

/** Ann has signed on, Bob succeeds Lee and has added Pat, Olga and Hal administer, and acme.test is pinned. */
class KdcSchema7Test extends StoredKeyServer {
    @BeforeEach
    void copyTheFixture() throws Exception {
        copy("kdc-schema-7");
    }

    private static void assertWhole(Kdc kdc) throws IOException {
        Administration administration = Administration.local(kdc);
        List<AdministratorRow> accounts = kdc.database.read(transaction -> transaction.administrators.all());
        List<AdministratorRows.Passkey> passkeys =
                kdc.database.read(transaction -> transaction.administrators.passkeysOf("olga@example.test"));
        SignOnBindings.Binding binding = kdc.database.read(
                transaction -> transaction.signOn.find("ann@example.test").orElseThrow());

        assertThat(kdc.database.read(Transaction::checkRows)).isZero();
        assertThat(accounts)
                .map(account -> account.address() + " " + account.role())
                .containsExactlyInAnyOrder("olga@example.test OWNER", "hal@example.test HELP_DESK");
        assertThat(passkeys).map(AdministratorRows.Passkey::name).containsExactly("Olga's laptop");
        assertThat(binding.state()).isEqualTo(SignOnBindings.State.BOUND);
        assertThat(administration.signOn().state().settings()).isPresent();
        assertThat(new OrganisationPins(administration).all())
                .flatMap(OrganisationPins.Entry::domains)
                .containsExactly("acme.test");
        assertThat(new Outsiders(administration).added(0, 10))
                .map(entry -> entry.address() + " by " + entry.addedBy())
                .containsExactly("pat@other.test by bob@example.test");
    }

    private static Recoveries.Standing recoveryAt(Kdc kdc) throws IOException {
        return new Recoveries(Administration.local(kdc)).newest(0, 10).get(0);
    }

    @Test
    void theFolderOpensWhole() throws IOException {
        try (Kdc kdc = open("kdc")) {
            assertWhole(kdc);
            assertThat(recoveryAt(kdc).row().scope().reason()).isEqualTo("Takes over his customers");
            assertThat(recoveryAt(kdc).available()).contains(kdc.realm().periodAt(then.now));
        }
    }

    @Test
    void theBackupRestoresAllButTheRecovery() throws IOException {
        try (Kdc kdc = restored()) {
            catchUp(kdc);

            assertWhole(kdc);
            assertThat(recoveryAt(kdc).state()).isEqualTo(RecoveryRow.State.WITHDRAWN);
        }
    }
}
