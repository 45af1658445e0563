/** The web console: its port, and the list of its sections. */
@NullMarked
package org.pairmail.kdc.console;

import org.jspecify.annotations.NullMarked;
