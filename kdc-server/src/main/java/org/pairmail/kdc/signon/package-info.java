/** OpenID Connect: what the provider is, and whom its tokens name. What that person may have is decided elsewhere. */
@NullMarked
package org.pairmail.kdc.signon;

import org.jspecify.annotations.NullMarked;
