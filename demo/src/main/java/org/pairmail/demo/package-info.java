/** The demo: a key server, a mail server and two made-up people, all on loopback. */
@NullMarked
package org.pairmail.demo;

import org.jspecify.annotations.NullMarked;
