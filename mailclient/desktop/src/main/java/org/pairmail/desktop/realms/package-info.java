/** Asking the user about other organisations' realms. */
@NullMarked
package org.pairmail.desktop.realms;

import org.jspecify.annotations.NullMarked;
