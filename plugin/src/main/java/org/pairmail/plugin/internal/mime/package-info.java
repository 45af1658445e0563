/** Reads mail as real programs write it, within fixed limits. Not part of the API. */
@NullMarked
package org.pairmail.plugin.internal.mime;

import org.jspecify.annotations.NullMarked;
