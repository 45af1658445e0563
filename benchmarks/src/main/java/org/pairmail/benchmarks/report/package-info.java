/** The {@code bench} command: what it measures, and the page that it writes. */
@NullMarked
package org.pairmail.benchmarks.report;

import org.jspecify.annotations.NullMarked;
