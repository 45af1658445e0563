/** The console's overview, and its pages for the audit log. */
@NullMarked
package org.pairmail.kdc.console.oversight;

import org.jspecify.annotations.NullMarked;
