package org.pairmail.kdc.signon;

import org.pairmail.core.Address;

/**
 * An account of the right tenant that has just signed in.
 *
 * @param address which the provider has verified
 * @param subject the hash of the issuer and its lasting id for the account
 * @param name may be empty
 */
public record Identity(Address address, String subject, String name) {}
