/** The {@code pairmail} command. */
@NullMarked
package org.pairmail.mailclient.cli;

import org.jspecify.annotations.NullMarked;
