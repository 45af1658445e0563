package org.pairmail.mailclient.service;

import org.pairmail.core.internal.support.Server;

/**
 * A mailbox at a provider.
 *
 * @param name shown beside the address; may be empty
 * @param authorities certificates in PEM to trust besides the system's; may be empty
 */
public record Account(
        String address, String name, String user, String password, Server imap, Server smtp, String authorities) {
    @Override
    public String toString() {
        return "Account[" + address + ", hidden]";
    }
}
