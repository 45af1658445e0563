/** Backups: the secrets in shares, and the database sealed under them. */
@NullMarked
package org.pairmail.kdc.backup;

import org.jspecify.annotations.NullMarked;
