/** What every page of the console is built on: requests, permissions, forms and the layout. */
@NullMarked
package org.pairmail.kdc.console.web;

import org.jspecify.annotations.NullMarked;
