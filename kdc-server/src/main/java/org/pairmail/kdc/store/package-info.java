/** The key server's database, on SQLite or PostgreSQL. It sees secrets only as hashes, or sealed. */
@NullMarked
package org.pairmail.kdc.store;

import org.jspecify.annotations.NullMarked;
