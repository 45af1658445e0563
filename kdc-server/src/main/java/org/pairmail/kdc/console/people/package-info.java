/** The pages for people, their invitations, groups, shared mailboxes and partners. */
@NullMarked
package org.pairmail.kdc.console.people;

import org.jspecify.annotations.NullMarked;
