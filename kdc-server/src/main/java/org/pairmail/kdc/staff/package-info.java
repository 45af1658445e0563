/** Staff lists, as spreadsheets save them and people type them. */
@NullMarked
package org.pairmail.kdc.staff;

import org.jspecify.annotations.NullMarked;
