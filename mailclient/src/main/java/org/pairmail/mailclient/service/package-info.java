/** What the desktop app and the command line both do. It knows neither, and every call here may block. */
@NullMarked
package org.pairmail.mailclient.service;

import org.jspecify.annotations.NullMarked;
