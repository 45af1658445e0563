/** The console's pages for recovering a leaver's keys. */
@NullMarked
package org.pairmail.kdc.console.recovery;

import org.jspecify.annotations.NullMarked;
