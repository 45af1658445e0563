package org.pairmail.benchmarks;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.pairmail.core.Address;
import org.pairmail.core.MasterKey;
import org.pairmail.core.Opener;
import org.pairmail.core.Sealer;

/** After the first message no pairing is left, and a member's envelope is the same on any curve. */
final class PairmailContender implements Contender {
    private final List<Address> recipients;
    private final Sealer sealer;
    private final Opener opener;

    PairmailContender(int count) throws IOException {
        MasterKey master = Fixtures.realm("a512");
        recipients = Fixtures.people(1, count);
        sealer = Sealer.from(master.issue(Address.parse(Fixtures.person(0)), 0)).withoutOwnSlot();
        opener = Opener.with(master.issue(recipients.get(count / 2), 0));
    }

    @Override
    public void seal(byte[] text, OutputStream out) throws IOException {
        sealer.seal(new ByteArrayInputStream(text), out, recipients);
    }

    @Override
    public void open(byte[] sealed, OutputStream out) throws IOException {
        opener.open(new ByteArrayInputStream(sealed), out);
    }
}
