/** The console's pages for the realms of other organisations. */
@NullMarked
package org.pairmail.kdc.console.organisations;

import org.jspecify.annotations.NullMarked;
