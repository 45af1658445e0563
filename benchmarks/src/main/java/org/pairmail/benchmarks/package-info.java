/** The JMH benchmarks. What is run, and for how long, is decided in {@code report}. */
@NullMarked
package org.pairmail.benchmarks;

import org.jspecify.annotations.NullMarked;
