/** Puts whole mails into Pairmail envelopes and takes them out again: section 6 of the format. */
@NullMarked
package org.pairmail.plugin;

import org.jspecify.annotations.NullMarked;
