package org.pairmail.kdc.scim;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.pairmail.kdc.store.ScimResources;
import org.pairmail.kdc.store.Transaction;

/** Finds and presents users and groups within one transaction. */
final class ResourceReader {
    static final int MAX_PAGE = 200;

    private final Transaction transaction;
    private final String base;

    private record Found(int total, List<ScimResources.Row> page) {}

    ResourceReader(Transaction transaction, String base) {
        this.transaction = transaction;
        this.base = base;
    }

    ScimResources.Row require(ResourceType type, String id) throws ScimError {
        return type.rowsIn(transaction).find(id).orElseThrow(ScimError::notFound);
    }

    static ObjectNode attributesOf(ScimResources.Row row) {
        try {
            return (ObjectNode) ScimApi.JSON.readTree(row.attributes());
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("an authentic row holds no JSON", e);
        }
    }

    ObjectNode present(ResourceType type, ScimResources.Row row, Selection selection) {
        ObjectNode resource = selection.of(whole(type, row, selection.includes(ResourceType.MEMBERS)));
        ArrayNode schemas = resource.putArray("schemas").add(type.schema());
        type.extension().map(Attribute::name).filter(resource::has).ifPresent(schemas::add);
        return resource;
    }

    String locationOf(ResourceType type, String id) {
        return base + type.endpoint() + "/" + id;
    }

    private ObjectNode whole(ResourceType type, ScimResources.Row row, boolean withMembers) {
        ObjectNode resource = attributesOf(row).put("id", row.id());
        if (type == ResourceType.GROUP && withMembers) {
            ArrayNode members = resource.putArray(ResourceType.MEMBERS);
            transaction
                    .scimMembers
                    .of(row.id())
                    .forEach(user ->
                            members.addObject().put("value", user).put("$ref", locationOf(ResourceType.USER, user)));
        }
        resource.putObject("meta")
                .put("resourceType", type.label)
                .put("created", row.created().toString())
                .put("lastModified", row.modified().toString())
                .put("location", locationOf(type, row.id()));
        return resource;
    }

    /** One page of those that pass the filter, a type after the other. */
    ObjectNode search(List<ResourceType> types, JsonNode parameters) throws ScimError {
        int start = Math.max(1, number(parameters, "startIndex", 1));
        int count = Math.max(0, Math.min(MAX_PAGE, number(parameters, "count", MAX_PAGE)));
        List<ObjectNode> page = new ArrayList<>();
        int total = 0;
        for (ResourceType type : types) {
            Found found = find(
                    type, Attribute.field(parameters, "filter"), Math.max(0, start - 1 - total), count - page.size());
            Selection selection = new Selection(type, parameters);
            found.page.forEach(row -> page.add(present(type, row, selection)));
            total += found.total;
        }
        return list(page, start, total);
    }

    private Found find(ResourceType type, JsonNode typed, int skipped, int limit) throws ScimError {
        ScimResources rows = type.rowsIn(transaction);
        if (typed.isMissingNode() || typed.isNull()) {
            return new Found(rows.count(), rows.page(skipped, limit));
        }
        Filter filter = FilterParser.parse(type.whole, typed.asText());
        Function<String, Optional<String>> equal =
                name -> Optional.ofNullable(filter.equalities().get(name));
        List<ScimResources.Row> candidates = equal.apply("id")
                .map(id -> rows.find(id).stream().toList())
                .or(() -> equal.apply(type.nameAttribute).map(rows::named))
                .or(() -> equal.apply("externalId").map(rows::withExternalId))
                .or(() -> equal.apply("emails.value").map(this::usersWithEmail))
                .orElseGet(rows::all);
        boolean needsMembers = typed.asText().toLowerCase(Locale.ROOT).contains(ResourceType.MEMBERS);
        List<ScimResources.Row> passing = candidates.stream()
                .filter(row -> filter.test().test(whole(type, row, needsMembers)))
                .toList();
        return new Found(
                passing.size(), passing.stream().skip(skipped).limit(limit).toList());
    }

    private List<ScimResources.Row> usersWithEmail(String email) {
        return transaction.scimEmails.usersWith(email).stream()
                .flatMap(id -> transaction.scimUsers.find(id).stream())
                .sorted(Comparator.comparing(ScimResources.Row::created).thenComparing(ScimResources.Row::id))
                .toList();
    }

    private static int number(JsonNode parameters, String name, int otherwise) throws ScimError {
        String text = Attribute.field(parameters, name).asText("");
        if (!text.matches("(-?[0-9]{1,18})?")) {
            throw ScimError.invalidValue(name + " must be a whole number");
        }
        return text.isEmpty() ? otherwise : (int) Math.max(0, Math.min(Integer.MAX_VALUE, Long.parseLong(text)));
    }

    static ObjectNode list(List<ObjectNode> page, int start, int total) {
        ObjectNode list = Attribute.NODES.objectNode();
        list.putArray("schemas").add(ScimApi.MESSAGES + "ListResponse");
        list.put("totalResults", total)
                .put("startIndex", start)
                .put("itemsPerPage", page.size())
                .putArray("Resources")
                .addAll(page);
        return list;
    }
}
