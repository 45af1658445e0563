/** What the app and the commands do with a profile. It knows neither of them. */
@NullMarked
package org.pairmail.mailclient.service;

import org.jspecify.annotations.NullMarked;
