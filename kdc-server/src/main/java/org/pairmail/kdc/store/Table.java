package org.pairmail.kdc.store;

import java.util.List;
import java.util.Locale;

/** The tables whose rows have a MAC, each after those that it refers to. The MAC covers every column, in this order. */
enum Table {
    CHAIN_HEAD(1, "id number hash"),
    SETTINGS(1, "name value"),
    ADDRESS_INDEX(1, "bucket addresses"),
    ADDRESSES(1, "address kind suspended first_period last_period self_service"),
    HOLDERS(2, "address person"),
    INVITATIONS(1, "secret_hash address inviter expires_at"),
    DEVICES(1, "id credential_hash invitation_hash address name inviter enrolled_at seen_at revoked last_period"),
    KEYWORD_KEYS(1, "address id mode since public_key secret former"),
    DIRECTORY(1, "address name group_names"),
    WITHDRAWAL_LISTS(1, "pin name serial followed entries lifted"),
    HOLDER_REPORTS(1, "pin serial lifted self_service"),
    INVITATION_TIMES(1, "secret_hash made_at"),
    REINVITATIONS(1, "address made_at"),
    RECOVERIES(
            1,
            "id address first_period last_period successor successor_since at_once reason requester requested_at"
                    + " approvers state expires_at"),
    OUTSIDERS(1, "address first_period added_by added_at"),
    HOLDERS_SINCE(2, "address person first_period"),
    SIGN_ON_BINDINGS(1, "address subject state since"),
    ADMINISTRATORS(1, "address role subject added_by added_at"),
    PASSKEYS(1, "id address name credential counter added_at used_at"),
    CONSOLE_TOKENS(1, "secret_hash kind address created_at expires_at data"),
    SCIM_USERS(1, "id name_key external_id attributes created_at modified_at"),
    SCIM_GROUPS(1, "id name_key external_id attributes created_at modified_at"),
    SCIM_MEMBERS(1, "id group_id user_id"),
    SCIM_LINKS(1, "address resource_id state");

    private final int keyLength;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> columns;

    Table(int keyLength, String columns) {
        this.keyLength = keyLength;
        this.columns = List.of(columns.split(" ", -1));
    }

    String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<String> columns() {
        return columns;
    }

    List<String> primaryKey() {
        return columns.subList(0, keyLength);
    }
}
