package org.pairmail.kdc.scim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.pairmail.kdc.Provisioning;
import org.pairmail.kdc.store.ScimResources;
import org.pairmail.kdc.store.Transaction;

/** Stores users and groups within one transaction, and has the administration follow each change. */
final class ResourceWriter {
    private static final int MAX_EMAILS = 50;

    /** A request that adds more members to a group adds the others in further transactions. */
    private static final int JOINING_AT_A_TIME = 100;

    /** The users who have yet to join the group that was written. */
    final Deque<String> joining = new ArrayDeque<>();

    private final Transaction transaction;
    private final Provisioning provisioning;

    ResourceWriter(Transaction transaction, Provisioning provisioning) {
        this.transaction = transaction;
        this.provisioning = provisioning;
    }

    ScimResources.Row create(ResourceType type, JsonNode sent) throws IOException {
        return put(type, Optional.empty(), Set.of(), sent);
    }

    ScimResources.Row replace(ResourceType type, ScimResources.Row row, JsonNode sent) throws IOException {
        return put(type, Optional.of(row), Set.copyOf(transaction.scimMembers.of(row.id())), sent);
    }

    ScimResources.Row patch(ResourceType type, ScimResources.Row row, Patch patch) throws IOException {
        List<String> members = patch.membersNamed()
                .map(named -> named.stream()
                        .filter(user -> transaction.scimMembers.has(row.id(), user))
                        .toList())
                .orElseGet(() -> transaction.scimMembers.of(row.id()));
        ObjectNode before = ResourceReader.attributesOf(row);
        members.forEach(user ->
                before.withArrayProperty(ResourceType.MEMBERS).addObject().put("value", user));
        return put(type, Optional.of(row), Set.copyOf(members), patch.appliedTo(before));
    }

    void delete(ResourceType type, ScimResources.Row row) throws IOException {
        if (type == ResourceType.USER) {
            provisioning.deleteUser(row.id(), groupsOf(row.id()));
            transaction.scimEmails.remove(row.id());
        } else {
            provisioning.deleteGroup(groupIn(row));
        }
        type.rowsIn(transaction).remove(row.id());
    }

    /** Of {@code members}, those whom {@code sent} lacks leave the group. */
    private ScimResources.Row put(
            ResourceType type, Optional<ScimResources.Row> before, Set<String> members, JsonNode sent)
            throws IOException {
        ObjectNode attributes = type.whole.checkedObject(sent);
        Set<String> wanted = Patch.valuesIn(attributes.path(ResourceType.MEMBERS));
        attributes.remove(ResourceType.MEMBERS);
        String id = before.map(ScimResources.Row::id)
                .orElseGet(() -> UUID.randomUUID().toString());
        check(type, id, attributes);
        Instant now = Instant.ofEpochMilli(transaction.now.toEpochMilli());
        ScimResources.Row row = new ScimResources.Row(
                id,
                attributes.path(type.nameAttribute).asText(),
                attributes.path("externalId").asText(),
                attributes.toString(),
                before.map(ScimResources.Row::created).orElse(now),
                now);
        type.rowsIn(transaction).put(row);
        if (type == ResourceType.USER) {
            indexEmails(transaction, row);
            provisioning.putUser(
                    id,
                    before.map(ResourceWriter::userIn).orElse(Provisioning.User.NONE),
                    userIn(row),
                    () -> groupsOf(id));
            return row;
        }
        Set<String> added = without(wanted, members);
        Set<String> users = transaction.scimUsers.existing(added);
        for (String user : added) {
            if (!users.contains(user)) {
                throw ScimError.invalidValue("the member " + ScimError.quoted(user) + " is not the id of a user");
            }
        }
        joining.addAll(added);
        provisioning.putGroup(
                before.map(ResourceWriter::groupIn), groupIn(row), nextOf(joining), without(members, wanted));
        return row;
    }

    /** Adds some of those whom an earlier transaction has checked, unless they or the group have been deleted since. */
    void joinSome(String group, Deque<String> waiting) throws IOException {
        Set<String> users = nextOf(waiting);
        users.retainAll(transaction.scimUsers.existing(users));
        Optional<ScimResources.Row> row = transaction.scimGroups.find(group);
        if (row.isPresent()) {
            provisioning.addMembers(groupIn(row.get()), users);
        }
    }

    private static Set<String> nextOf(Deque<String> waiting) {
        Set<String> next = new TreeSet<>();
        while (next.size() < JOINING_AT_A_TIME && !waiting.isEmpty()) {
            next.add(waiting.remove());
        }
        return next;
    }

    static void indexEmails(Transaction transaction, ScimResources.Row user) {
        transaction.scimEmails.put(
                user.id(),
                Attribute.valuesOf(ResourceReader.attributesOf(user).path("emails"))
                        .map(email -> email.path("value").asText())
                        .toList());
    }

    private void check(ResourceType type, String id, ObjectNode attributes) throws ScimError {
        String name = attributes.path(type.nameAttribute).asText();
        if (name.isBlank()) {
            throw ScimError.invalidValue(type.nameAttribute + " is required");
        }
        if (attributes.path("emails").size() > MAX_EMAILS) {
            throw ScimError.invalidValue("a user has at most " + MAX_EMAILS + " emails");
        }
        if (type.rowsIn(transaction).named(name).stream()
                .anyMatch(other -> !other.id().equals(id))) {
            throw new ScimError(
                    409, "uniqueness", "another has the " + type.nameAttribute + " " + ScimError.quoted(name));
        }
    }

    private static Set<String> without(Set<String> all, Set<String> others) {
        Set<String> rest = new TreeSet<>(all);
        rest.removeIf(others::contains);
        return rest;
    }

    private List<Provisioning.Group> groupsOf(String user) {
        return transaction.scimMembers.groupsOf(user).stream()
                .flatMap(id -> transaction.scimGroups.find(id).stream())
                .map(ResourceWriter::groupIn)
                .toList();
    }

    private static Provisioning.Group groupIn(ScimResources.Row row) {
        JsonNode group = ResourceReader.attributesOf(row);
        return new Provisioning.Group(
                row.id(),
                group.path("displayName").asText(),
                group.path(ResourceType.GROUP_EXTENSION).path("mail").asText());
    }

    private static Provisioning.User userIn(ScimResources.Row row) {
        JsonNode user = ResourceReader.attributesOf(row);
        List<JsonNode> emails = Attribute.valuesOf(user.path("emails")).toList();
        String email = Stream.of(
                        emails.stream().filter(Patch::isPrimary),
                        emails.stream()
                                .filter(each -> each.path("type").asText().equalsIgnoreCase("work")),
                        emails.stream())
                .flatMap(Function.identity())
                .map(each -> each.path("value").asText())
                .findFirst()
                .orElse("");
        JsonNode parts = user.path("name");
        String name = Stream.of(
                        user.path("displayName").asText(),
                        parts.path("formatted").asText(),
                        parts.path("givenName").asText() + " "
                                + parts.path("familyName").asText())
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        return new Provisioning.User(
                user.path("userName").asText(),
                email,
                name,
                row.externalId(),
                Optional.ofNullable(user.get("active")).map(JsonNode::asBoolean));
    }
}
