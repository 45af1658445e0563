package org.pairmail.kdc.console;

import org.pairmail.kdc.console.accounts.SignInPages;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.StaticFiles;

/** All of the console's pages. Under each heading, the menu has them in this order. */
public final class Sections {
    private Sections() {}

    public static Pages all() {
        Pages pages = new Pages();
        StaticFiles.addTo(pages);
        SignInPages.addTo(pages);

        // Members.

        // Outside.

        // The key server.

        // Oversight.
        return pages;
    }
}
