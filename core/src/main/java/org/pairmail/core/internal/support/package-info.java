/** What the key server and its clients must do alike. Not part of the API. */
@NullMarked
package org.pairmail.core.internal.support;

import org.jspecify.annotations.NullMarked;
