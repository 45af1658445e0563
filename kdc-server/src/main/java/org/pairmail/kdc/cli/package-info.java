/** The {@code pairmail kdc} commands. */
@NullMarked
package org.pairmail.kdc.cli;

import org.jspecify.annotations.NullMarked;
