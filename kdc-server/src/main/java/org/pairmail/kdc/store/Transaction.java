package org.pairmail.kdc.store;

import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The tables, as one transaction sees them at one time. */
public final class Transaction {
    public final Instant now;
    public final Settings settings;
    public final Addresses addresses;
    public final Invitations invitations;
    public final Devices devices;
    public final KeywordRows keywords;
    public final SignOnBindings signOn;
    public final DirectoryRows directory;
    public final WithdrawalLists withdrawals;
    public final HolderReports reports;
    public final RecoveryRows recoveries;
    public final OutsiderRows outsiders;
    public final ScimEmails scimEmails;
    public final AdministratorRows administrators;
    public final ConsoleTokens consoleTokens;
    public final ScimResources scimUsers;
    public final ScimResources scimGroups;
    public final ScimMembers scimMembers;
    public final ScimLinks scimLinks;
    public final AuditLog audit;
    public final RateLimits limits;
    final Handle handle;
    final AuthenticatedRows rows;

    Transaction(Handle handle, AuthenticatedRows rows, AtomicReference<WithdrawalLists.Snapshot> cached, Instant now) {
        this.handle = handle;
        this.rows = rows;
        this.now = now;
        settings = new Settings(rows);
        addresses = new Addresses(rows);
        invitations = new Invitations(rows, now);
        devices = new Devices(rows, now);
        keywords = new KeywordRows(handle, rows, now);
        signOn = new SignOnBindings(handle, rows, invitations);
        directory = new DirectoryRows(rows);
        withdrawals = new WithdrawalLists(rows, settings, cached);
        reports = new HolderReports(rows);
        recoveries = new RecoveryRows(rows);
        outsiders = new OutsiderRows(rows);
        scimEmails = new ScimEmails(handle);
        administrators = new AdministratorRows(rows);
        consoleTokens = new ConsoleTokens(rows, now);
        scimUsers = new ScimResources(handle, rows, Table.SCIM_USERS);
        scimGroups = new ScimResources(handle, rows, Table.SCIM_GROUPS);
        scimMembers = new ScimMembers(rows);
        scimLinks = new ScimLinks(rows);
        audit = new AuditLog(handle, rows, now);
        limits = new RateLimits(handle, now, settings);
    }

    /** Verifies every row, and that none is gone whose absence could give access. Returns how many are forged. */
    public int checkRows() {
        Stream.of(Table.values()).forEach(table -> rows.visit(table, row -> {}));
        Settings.REQUIRED.forEach(settings::require);
        addresses.requireAllAmong(
                addresses.all().stream().map(AddressRow::address).collect(Collectors.toSet()));
        withdrawals.check();
        settings.organisations();
        return rows.forgedCount();
    }
}
