/** The paper's scheme as printed. An eavesdropper can break it, so it exists only to be measured and attacked. */
@NullMarked
package org.pairmail.benchmarks.paper;

import org.jspecify.annotations.NullMarked;
