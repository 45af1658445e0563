/** The console's page for outsiders whom members add. */
@NullMarked
package org.pairmail.kdc.console.outsiders;

import org.jspecify.annotations.NullMarked;
