/** The pages for the key server's settings, its mail, SCIM, and the holders of a split realm. */
@NullMarked
package org.pairmail.kdc.console.settings;

import org.jspecify.annotations.NullMarked;
