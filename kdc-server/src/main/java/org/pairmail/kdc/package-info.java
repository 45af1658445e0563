/** The key server: its folder, who may have which key, and its HTTPS interface. Not part of the API. */
@NullMarked
package org.pairmail.kdc;

import org.jspecify.annotations.NullMarked;
