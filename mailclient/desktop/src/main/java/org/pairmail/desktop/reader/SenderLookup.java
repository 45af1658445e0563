package org.pairmail.desktop.reader;

import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.desktop.model.MailModel;
import org.pairmail.desktop.realms.RealmDialogs;
import org.pairmail.engine.mail.Protection;
import org.pairmail.engine.mail.ShownMail;
import org.pairmail.engine.people.KnownDomains;
import org.pairmail.engine.people.KnownPeople;

/** Finds the realm of a sender's organisation, once the user has asked for that. */
final class SenderLookup {
    private final MailModel model;
    private final ReaderJobs jobs;

    SenderLookup(MailModel model, ReaderJobs jobs) {
        this.model = model;
        this.jobs = jobs;
    }

    /** The sender's, if the mail has a proof that a lookup might let this device check. */
    Optional<String> domainToLookUp(ShownMail mail) {
        return mail.content()
                .headers()
                .soleAuthor()
                .filter(unused -> mail.protection().level() == Protection.Level.GUEST
                        && mail.proofRealm().isPresent())
                .map(Address::domain)
                .filter(domain -> model.people
                        .get()
                        .domains
                        .find(domain)
                        .filter(known -> known.source() != KnownDomains.Source.USER)
                        .isEmpty());
    }

    void lookUp(String domain, Runnable pinned) {
        jobs.run(
                "job.findingRealm",
                progress -> RealmDialogs.lookUp(model, domain),
                result -> new RealmDialogs(model, model.window)
                        .ask(result)
                        .ifPresent(work -> jobs.run(
                                "job.findingRealm",
                                progress -> new Done(work.call(), model.service.people.known()),
                                done -> {
                                    model.people.set(done.people);
                                    model.notices.tell(done.words);
                                    RealmDialogs.pinsChanged(model);
                                    pinned.run();
                                })));
    }

    private record Done(String words, KnownPeople people) {}
}
