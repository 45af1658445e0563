package org.pairmail.kdc;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.pairmail.core.Address;
import org.pairmail.core.split.Holder;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.store.Actor;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.kdc.store.HolderReports;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.kdc.store.Withdrawal;
import org.pairmail.kdc.store.WithdrawalList;
import org.pairmail.kdc.store.WithdrawalLists;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What a holder's administrator can see of the withdrawals, and decide about those of other holders. */
public final class Withdrawals {
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

    private final Kdc kdc;
    private final Actor actor;
    private final ConsoleRole role;
    private final Roster roster;

    /**
     * One withdrawal that is known here.
     *
     * @param holder the name of the one that made it
     */
    public record Entry(String id, String holder, boolean own, boolean lifted, Withdrawal withdrawal) {}

    /**
     * How far a withdrawal of this holder has come, by the other holders' own word.
     *
     * @param needed n - t + 1, with which too few holders are left to give a key
     */
    public record Spread(List<String> applying, List<String> others, int needed) {
        public boolean holds() {
            return applying.size() >= needed;
        }
    }

    Withdrawals(Kdc kdc, Actor actor, ConsoleRole role) throws IOException {
        this.kdc = kdc;
        this.actor = actor;
        this.role = role;
        roster = kdc.rosterAsHolder();
    }

    /** The oldest first. */
    public List<Entry> all() throws IOException {
        return kdc.database.read(transaction -> transaction.withdrawals.all().stream()
                .flatMap(list -> list.entries().stream().map(each -> entryOf(list, each)))
                .sorted(Comparator.comparingLong(entry -> entry.withdrawal.time()))
                .toList());
    }

    /** The newest first, without reading the older ones. */
    public List<Entry> newest(int skipped, int limit) throws IOException {
        return kdc.database.read(transaction -> transaction.withdrawals.all().stream()
                .flatMap(list -> IntStream.range(0, Math.min(list.entries().size(), skipped + limit))
                        .mapToObj(i ->
                                entryOf(list, list.entries().get(list.entries().size() - 1 - i))))
                .sorted(Comparator.comparingLong(entry -> -entry.withdrawal.time()))
                .skip(skipped)
                .limit(limit)
                .toList());
    }

    /**
     * One of the roster, as this holder knows it.
     *
     * @param upToDate whether it has said that it has this holder's latest list
     */
    public record Standing(Holder holder, boolean own, boolean followed, boolean upToDate, boolean selfService) {}

    public List<Standing> standings() throws IOException {
        List<String> selfServing = withSelfService();
        return kdc.database.read(transaction -> {
            long serial = transaction.withdrawals.of(kdc.tlsPin()).serial();
            return roster.holders().stream()
                    .map(holder -> new Standing(
                            holder,
                            holder.pin().equals(kdc.tlsPin()),
                            transaction.withdrawals.of(holder.pin()).followed(),
                            serial == 0
                                    || transaction
                                            .reports
                                            .of(holder.pin())
                                            .filter(report -> report.serial() == serial)
                                            .isPresent(),
                            selfServing.contains(holder.name())))
                    .toList();
        });
    }

    private Entry entryOf(WithdrawalList list, Withdrawal withdrawal) {
        return new Entry(withdrawal.idAt(list.pin()), nameOf(list), isOwn(list), !list.applies(withdrawal), withdrawal);
    }

    private String nameOf(WithdrawalList list) {
        return roster.withPin(list.pin()).map(Holder::name).orElse(list.name());
    }

    private boolean isOwn(WithdrawalList list) {
        return list.pin().equals(kdc.tlsPin());
    }

    /** The names of the roster's holders that this one no longer follows. */
    public List<String> unfollowed() throws IOException {
        return kdc.database.read(transaction -> roster.holders().stream()
                .filter(holder -> !transaction.withdrawals.of(holder.pin()).followed())
                .map(Holder::name)
                .toList());
    }

    /** The names of the holders, this one included, that last said that they admit people by a mailed code. */
    public List<String> withSelfService() throws IOException {
        return kdc.database.read(transaction -> roster.holders().stream()
                .filter(holder -> holder.pin().equals(kdc.tlsPin())
                        ? SelfService.isOn(transaction)
                        : transaction
                                .reports
                                .of(holder.pin())
                                .filter(report -> report.selfService())
                                .isPresent())
                .map(Holder::name)
                .toList());
    }

    /** For each of those ids of this holder's withdrawals. */
    public List<Spread> spreadOf(List<String> ids) throws IOException {
        return kdc.database.read(transaction -> {
            BiPredicate<Holder, String> applies = applying(transaction);
            return ids.stream()
                    .map(id -> spread(holder -> applies.test(holder, id)))
                    .toList();
        });
    }

    /** Of the latest withdrawals about the address. It returns as soon as all holders apply them. */
    public Spread awaitSpread(Address address, Duration patience) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            Spread spread = spreadAbout(address.toString())
                    .orElseThrow(() -> new Failure(
                            ErrorCode.UNKNOWN_ADDRESS, "this holder has withdrawn nothing from " + address));
            if (spread.others.isEmpty() || System.nanoTime() - deadline >= 0) {
                return spread;
            }
            Thread.sleep(LOOK_AGAIN.toMillis());
        }
    }

    /** The same, as it is now. Empty if this holder has withdrawn nothing from the address. */
    public Optional<Spread> spreadAbout(String address) throws IOException {
        return kdc.database.read(transaction -> {
            List<Withdrawal> about = transaction.withdrawals.about(address).stream()
                    .filter(applied -> applied.pin().equals(kdc.tlsPin()))
                    .map(WithdrawalLists.Applied::withdrawal)
                    .toList();
            List<String> latest = about.stream()
                    .filter(each -> each.time() == about.get(about.size() - 1).time())
                    .map(each -> each.idAt(kdc.tlsPin()))
                    .toList();
            BiPredicate<Holder, String> applies = applying(transaction);
            return latest.isEmpty()
                    ? Optional.empty()
                    : Optional.of(spread(holder -> latest.stream().allMatch(id -> applies.test(holder, id))));
        });
    }

    private BiPredicate<Holder, String> applying(Transaction transaction) {
        long serial = transaction.withdrawals.of(kdc.tlsPin()).serial();
        Map<String, HolderReports.Report> current = new HashMap<>();
        roster.holders()
                .forEach(holder -> transaction
                        .reports
                        .of(holder.pin())
                        .filter(report -> report.serial() == serial)
                        .ifPresent(report -> current.put(holder.pin(), report)));
        return (holder, id) -> holder.pin().equals(kdc.tlsPin())
                || Optional.ofNullable(current.get(holder.pin()))
                        .filter(report -> !WithdrawalRequest.hasLifted(report, id))
                        .isPresent();
    }

    private Spread spread(Predicate<Holder> applies) {
        return new Spread(
                roster.holders().stream().filter(applies).map(Holder::name).toList(),
                roster.holders().stream()
                        .filter(applies.negate())
                        .map(Holder::name)
                        .toList(),
                roster.holders().size() - roster.threshold() + 1);
    }

    /** These withdrawals of other holders no longer apply here. With any other id, none is lifted. */
    public List<Entry> lift(Set<String> ids) throws IOException {
        Rights.requireOwner(role, "lift a withdrawal");
        return kdc.database.write(transaction -> {
            List<Entry> lifted = lift(transaction, entry -> ids.contains(entry.id));
            Set<String> unknown = new TreeSet<>(ids);
            lifted.forEach(entry -> unknown.remove(entry.id));
            if (!unknown.isEmpty()) {
                throw new Failure(
                        ErrorCode.BAD_REQUEST,
                        "no withdrawal of another holder has the id " + String.join(", ", unknown)
                                + "; nothing was lifted. Undo one of your own with resume, share or invite");
            }
            return lifted;
        });
    }

    /** Also for a holder that has left the roster. */
    public List<Entry> liftAllOf(String name) throws IOException {
        Rights.requireOwner(role, "lift a withdrawal");
        List<Entry> lifted = kdc.database.write(transaction -> lift(transaction, entry -> entry.holder.equals(name)));
        if (lifted.isEmpty()) {
            other(name);
        }
        return lifted;
    }

    private List<Entry> lift(Transaction transaction, Predicate<Entry> chosen) {
        List<Entry> all = new ArrayList<>();
        for (WithdrawalList list : transaction.withdrawals.all()) {
            List<Entry> entries = list.entries().stream()
                    .map(each -> entryOf(list, each))
                    .filter(entry -> !entry.own && chosen.test(entry))
                    .toList();
            Set<String> ids = new HashSet<>(list.lifted());
            if (ids.addAll(entries.stream().map(Entry::id).collect(Collectors.toSet()))) {
                transaction.withdrawals.put(list.withLifted(ids));
            }
            entries.stream()
                    .filter(entry -> !entry.lifted)
                    .forEach(entry -> transaction.audit.add(
                            actor, "lift", entry.withdrawal.address(), entry.holder + " " + entry.withdrawal.toLine()));
            all.addAll(entries);
        }
        return all;
    }

    /** What was fetched before goes on applying. */
    public void setFollowed(String name, boolean followed) throws IOException {
        Rights.requireOwner(role, "choose which holders are followed");
        Holder holder = other(name);
        kdc.database.change(transaction -> {
            transaction.withdrawals.put(
                    transaction.withdrawals.of(holder.pin()).withName(name).withFollowed(followed));
            transaction.audit.add(actor, "configure", "", (followed ? "follow " : "unfollow ") + name);
        });
    }

    private Holder other(String name) throws Failure {
        List<Holder> others = roster.holders().stream()
                .filter(holder -> !holder.pin().equals(kdc.tlsPin()))
                .toList();
        return others.stream()
                .filter(holder -> holder.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Failure(
                        ErrorCode.NOT_A_HOLDER,
                        name + " is not another holder; those are "
                                + others.stream().map(Holder::name).collect(Collectors.joining(", "))));
    }
}
