/** The desktop app. Views bind to models, and models reach the services only through {@link Background}. */
@NullMarked
package org.pairmail.mailclient.ui;

import org.jspecify.annotations.NullMarked;
