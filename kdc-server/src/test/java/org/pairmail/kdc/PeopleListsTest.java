package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.AuditEntry;
import org.pairmail.kdc.store.AuditFilter;
import org.pairmail.kdc.store.Listing;
import org.pairmail.kdc.store.Listings;

class PeopleListsTest extends KdcFixture {
    private List<String> all(Listing listing) throws IOException {
        List<String> found = new ArrayList<>();
        Optional<String> after = Optional.of("");
        while (after.isPresent()) {
            Listings.Page<PeopleLists.Item> page = new PeopleLists(kdc).page(listing, after.get());
            page.items().forEach(item -> found.add(item.row().address().replace("@example.test", "")));
            after = page.next();
        }
        return found;
    }

    private void add(String login, String name, String... groups) throws IOException {
        invite(login);
        administration.directory().describe(at(login), Optional.of(name), Optional.of(List.of(groups)));
    }

    private void addMany(int count) throws IOException {
        List<AccessGrants.Invitee> many = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            many.add(new AccessGrants.Invitee(
                    at("ann.a" + i), "", "Ann Anders " + i, Optional.of(List.of("All", "Team " + i))));
        }
        administration.grants().invite(many, AccessGrants.Terms.usual(DAY), new ValidationErrors());
    }

    private Jdbi sql() {
        return Jdbi.create("jdbc:sqlite:" + folder.resolve("kdc/kdc.db"));
    }

    @Test
    void aSearchFindsTheStartOfAnyWord() throws IOException {
        add("j.weiss", "Jürgen Maria Weiß");
        add("ida", "Ida Işık");

        for (String typed :
                List.of("JURG", "weiß", "maria wei", "Weiss, Jürgen", "jürgen weiss", "j.weiss@example.test")) {
            assertThat(all(Listing.search(typed))).as(typed).containsExactly("j.weiss");
        }
        assertThat(all(Listing.search("ISIK"))).containsExactly("ida");
        assertThat(all(Listing.search("%eiss"))).isEmpty();
    }

    @Test
    void pagesHaveEachPersonOnce() throws IOException {
        addMany(120);

        assertThat(all(Listing.search("a"))).hasSize(120).doesNotHaveDuplicates();
        assertThat(all(Listing.group("ALL"))).hasSize(120).doesNotHaveDuplicates();
    }

    @Test
    void eachPageLeadsBackToTheOneBefore() throws IOException {
        addMany(230);
        PeopleLists lists = new PeopleLists(kdc);
        Listing search = Listing.search("a");

        Listings.Page<PeopleLists.Item> people = lists.page(search, "");
        Listings.Page<String> groups = lists.groups("");
        for (int i = 0; i < 4; i++) {
            Listings.Page<PeopleLists.Item> morePeople =
                    lists.page(search, people.next().orElseThrow());
            Listings.Page<String> moreGroups = lists.groups(groups.next().orElseThrow());

            assertThat(lists.page(search, morePeople.previous()).items()).isEqualTo(people.items());
            assertThat(lists.groups(moreGroups.previous()).items()).isEqualTo(groups.items());
            people = morePeople;
            groups = moreGroups;
        }
    }

    @Test
    void theAuditLogsPagesLeadBackToNewerOnes() throws IOException {
        addMany(10);
        AuditFilter filter = AuditFilter.ofAction("invite");
        List<AuditEntry> all = kdc.database.read(transaction -> transaction.audit.search(filter, Long.MAX_VALUE, 10));

        assertThat(kdc.database.<Optional<Long>>read(transaction ->
                        transaction.audit.newerPage(filter, all.get(7).number(), 4)))
                .contains(all.get(3).number());
        assertThat(kdc.database.<Optional<Long>>read(transaction ->
                        transaction.audit.newerPage(filter, all.get(3).number(), 4)))
                .isEmpty();
    }

    @Test
    void groupsArePagedByName() throws IOException {
        addMany(60);

        Listings.Page<String> first = new PeopleLists(kdc).groups("");
        Listings.Page<String> second = new PeopleLists(kdc).groups(first.next().orElseThrow());

        assertThat(first.items()).hasSize(50).startsWith("All", "Team 0", "Team 1", "Team 10");
        assertThat(second.items()).hasSize(11).endsWith("Team 9");
        assertThat(second.next()).isEmpty();
    }

    @Test
    void listsThatAreKeptEqualThoseBuiltAnew() throws IOException {
        assertThat(all(Listing.WITHOUT_KEY)).isEmpty();
        add("ann", "Ann Berg", "Board");
        add("bob", "Bob Stone", "Board", "Sales");
        add("cy", "Cy Old");
        add("cy", "Cy New", "Sales");
        administration.grantPeriods(at("ann"), Optional.empty());
        administration.grants().alias(at("nick"), at("bob"));
        administration.grants().share(at("sales"), List.of(at("ann"), at("bob")));
        administration.revocations().setSuspended(at("cy"), true);
        administration.revocations().retire(at("bob"), false);
        List<String> kept = entries();

        sql().useHandle(handle -> handle.execute("DELETE FROM listings"));
        Listings.build(kdc.database);

        assertThat(kept).isEqualTo(entries()).noneMatch(entry -> entry.contains("stone"));
        assertThat(all(Listing.WITHOUT_KEY)).containsExactly("cy");
        assertThat(all(Listing.SUSPENDED)).containsExactly("cy");
        assertThat(all(Listing.holdersOf("sales@example.test"))).containsExactly("ann");
        assertThat(all(Listing.of(AddressRow.Kind.RETIRED))).containsExactly("bob", "nick");
    }

    private List<String> entries() {
        return sql().withHandle(handle -> handle.select("SELECT entry FROM listings ORDER BY entry")
                .map((row, context) -> new String(row.getBytes(1), UTF_8))
                .list());
    }

    @Test
    void aForgedEntryShowsNobody() throws IOException {
        add("ann", "Ann Berg");
        assertThat(all(Listing.SUSPENDED)).isEmpty();
        List<Listing> lists = List.of(Listing.SUSPENDED, Listing.holdersOf("sales@example.test"));

        for (Listing listing : lists) {
            byte[] entry = (listing.prefix() + "ann@example.test").getBytes(UTF_8);
            sql().useHandle(handle -> handle.execute("INSERT INTO listings VALUES (?)", (Object) entry));

            assertThat(all(listing)).isEmpty();
        }
    }
}
