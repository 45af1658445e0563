/** What people wait for, measured on whole processes beside the programs that they would use instead. Needs Linux. */
@NullMarked
package org.pairmail.benchmarks.processes;

import org.jspecify.annotations.NullMarked;
