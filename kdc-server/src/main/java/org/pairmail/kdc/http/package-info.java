/** The key server's HTTPS interface. */
@NullMarked
package org.pairmail.kdc.http;

import org.jspecify.annotations.NullMarked;
