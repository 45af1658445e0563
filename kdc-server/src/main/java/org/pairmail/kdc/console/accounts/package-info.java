/** Signing in to the console, and the pages for administrators' accounts. */
@NullMarked
package org.pairmail.kdc.console.accounts;

import org.jspecify.annotations.NullMarked;
