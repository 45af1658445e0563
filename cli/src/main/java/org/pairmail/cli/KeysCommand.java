package org.pairmail.cli;

import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Realm;
import org.pairmail.engine.MailService;
import org.pairmail.engine.mail.SafeText;
import org.pairmail.protocol.ServerUrl;
import org.pairmail.protocol.device.Membership;
import org.pairmail.protocol.holders.HolderState;
import org.pairmail.protocol.holders.Holders;
import org.pairmail.support.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "keys",
        description = "Fetches the keys that are due, and shows your addresses and whom your realm speaks for.")
final class KeysCommand extends MembershipCommand {
    @Option(
            names = "--kdc",
            paramLabel = "URL",
            description = "The key server has moved there. It must show the same pinned key.")
    private @Nullable String moved;

    @Override
    void run(MailService service, Membership membership) throws IOException {
        if (moved != null) {
            membership.moveTo(ServerUrl.parse(moved));
        }
        Realm realm = membership.realm();
        out().println("Realm:      " + realm.id());
        if (membership.holders().isEmpty()) {
            out().println("Key server: " + membership.kdc());
        }
        try {
            membership.refresh();
            renew(service);
        } finally {
            if (membership.holders().isPresent()) {
                describe(membership.holders().get());
            }
            describe(membership);
            service.keyring.formerMemberships().forEach(this::describeFormer);
        }
    }

    private void describe(Holders holders) throws IOException {
        List<HolderState> states = holders.probe();
        out().println("Holders:    any " + holders.threshold() + " of " + states.size() + ", in epoch "
                + holders.epoch());
        for (HolderState state : states) {
            out().println(SafeText.line("Holder:     " + state.holder().name() + " "
                    + state.holder().url() + ": " + state.describe()));
        }
        states.forEach(state -> state.holder().warning().ifPresent(words -> err().println("Warning: " + words)));
        HolderState.sharedProofWarning(states).ifPresent(words -> err().println("Warning: " + words));
    }

    private void describeFormer(Membership former) {
        Optional<Failure> trouble = former.fetchPastKeys();
        out().println("Former:     " + former.realmId() + ", left by " + former.address() + " on "
                + LocalDate.ofInstant(former.leftAt().orElseThrow(), ZoneOffset.UTC) + ", with "
                + (trouble.isEmpty()
                        ? "all its past keys"
                        : "only the keys of " + former.periods().size() + " periods"));
        trouble.ifPresent(this::warn);
    }

    private void describe(Membership membership) throws IOException {
        Realm realm = membership.realm();
        out().println("Domains:    " + String.join(", ", realm.domains()));
        realm.partners().forEach(partner -> out().println("Partner:    " + partner));
        membership
                .memberStatus()
                .holdings()
                .forEach(held ->
                        out().println(SafeText.line("Address:    " + held.address() + " (" + held.kind() + ")")));
        membership
                .memberStatus()
                .rights()
                .recovered()
                .forEach((leaver, periods) -> periods.forEach(period ->
                        out().println(SafeText.line("Leaver:     " + leaver + ", " + realm.describePeriod(period)))));
        membership.periods().forEach(period -> out().println("Key:        " + realm.describePeriod(period)));
    }
}
