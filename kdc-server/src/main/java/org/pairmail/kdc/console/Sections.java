package org.pairmail.kdc.console;

import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.console.accounts.AccountPage;
import org.pairmail.kdc.console.accounts.AdministratorPages;
import org.pairmail.kdc.console.accounts.SignInPages;
import org.pairmail.kdc.console.organisations.OrganisationPages;
import org.pairmail.kdc.console.outsiders.OutsiderPages;
import org.pairmail.kdc.console.oversight.AuditPages;
import org.pairmail.kdc.console.oversight.OverviewPage;
import org.pairmail.kdc.console.people.PeoplePages;
import org.pairmail.kdc.console.recovery.RecoveryPages;
import org.pairmail.kdc.console.settings.SettingsPages;
import org.pairmail.kdc.console.signon.SignOnPages;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.StaticFiles;

/** All of the console's pages. Under each heading, the menu has them in this order. */
public final class Sections {
    private Sections() {}

    public static Pages all(Kdc kdc) {
        Pages pages = new Pages();
        StaticFiles.addTo(pages);
        SignInPages.addTo(pages);
        AccountPage.addTo(pages);
        OverviewPage.addTo(pages);

        // Members.
        PeoplePages.addTo(pages);
        RecoveryPages.addTo(pages);

        // Outside.
        OutsiderPages.addTo(pages);
        OrganisationPages.addTo(pages);

        // The key server.
        SettingsPages.addTo(pages, kdc);
        SignOnPages.addTo(pages);

        // Oversight.
        AdministratorPages.addTo(pages);
        AuditPages.addTo(pages);
        return pages;
    }
}
