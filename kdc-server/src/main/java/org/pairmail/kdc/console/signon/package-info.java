/** The console's side of single sign-on: its settings, and administrators' way in by it. */
@NullMarked
package org.pairmail.kdc.console.signon;

import org.jspecify.annotations.NullMarked;
