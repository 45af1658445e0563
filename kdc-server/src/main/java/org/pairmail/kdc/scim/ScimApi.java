package org.pairmail.kdc.scim;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pairmail.core.PairmailException;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.ScimSetup;
import org.pairmail.kdc.store.ScimResources;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Answers the requests of one caller. Each is one transaction, in which the token is checked. Only a group's many new members take further ones. */
public final class ScimApi {
    public static final String ROOT = "/scim/v2";

    static final String MESSAGES = "urn:ietf:params:scim:api:messages:2.0:";
    static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final String SEARCH = ".search";
    private static final Pattern PATH = Pattern.compile("(/[\\w.]+)(?:/([\\w.:-]+))?/?");
    private static final Set<ErrorCode> CONFLICTS =
            Set.of(ErrorCode.ADDRESS_TAKEN, ErrorCode.SUSPENDED, ErrorCode.BAD_ADDRESS, ErrorCode.TOO_LARGE);

    private final Kdc kdc;
    private final String token;
    private final String source;
    private final String base;

    /** An answer, with the URL of the resource that was written. */
    public record Reply(int status, Optional<JsonNode> body, Optional<String> location) {
        private static final Reply EMPTY = new Reply(204, Optional.empty(), Optional.empty());

        private static Reply of(JsonNode body) {
            return new Reply(200, Optional.of(body), Optional.empty());
        }

        /** {@code type} is the {@code scimType}, or empty. */
        public static Reply error(int status, String type, String detail) {
            ObjectNode error = JSON.createObjectNode();
            error.putArray("schemas").add(MESSAGES + "Error");
            error.put("status", Integer.toString(status)).put("detail", detail);
            if (!type.isEmpty()) {
                error.put("scimType", type);
            }
            return new Reply(status, Optional.of(error), Optional.empty());
        }
    }

    private interface Reading {
        JsonNode from(ResourceReader reader) throws IOException;
    }

    /** Returns the resource as it is now, or as it was before its deletion. */
    private interface Writing {
        ScimResources.Row with(ResourceReader reader, ResourceWriter writer) throws IOException;
    }

    private interface Answering {
        Reply about(ResourceReader reader, ScimResources.Row row) throws IOException;
    }

    /** There is no reply while members have yet to join. */
    private record Written(ScimResources.Row row, Deque<String> joining, Optional<Reply> reply) {}

    /** {@code base} is the URL of {@link #ROOT}, as the caller reaches it. */
    public ScimApi(Kdc kdc, String token, String source, String base) {
        this.kdc = kdc;
        this.token = token;
        this.source = source;
        this.base = base;
    }

    /** For a server that starts. An upgraded or restored database has users whose emails are not in the index. */
    public static void completeIndex(Kdc kdc) throws IOException {
        Iterator<String> users = kdc.database
                .read(transaction -> transaction.scimEmails.unindexedUsers())
                .iterator();
        kdc.database.writeInTurns(
                transaction -> {
                    if (users.hasNext()) {
                        transaction
                                .scimUsers
                                .find(users.next())
                                .ifPresent(user -> ResourceWriter.indexEmails(transaction, user));
                    }
                    return users.hasNext();
                },
                () -> {});
    }

    /** {@code path} is what follows {@link #ROOT}. A wrong token ends in a {@code Refusal}. */
    public Reply answer(String method, String path, Map<String, String> query, byte[] body) throws IOException {
        try {
            Matcher parts = PATH.matcher(path.replaceAll("(?i)%3A", ":"));
            if (!parts.matches()) {
                throw ScimError.notFound();
            }
            String endpoint = parts.group(1);
            String id = Objects.requireNonNullElse(parts.group(2), "");
            for (ResourceType type : ResourceType.values()) {
                if (type.endpoint().equalsIgnoreCase(endpoint)) {
                    return onResources(type, method, id, JSON.valueToTree(query), body);
                }
            }
            if (endpoint.equals("/" + SEARCH) && method.equals("POST")) {
                return search(List.of(ResourceType.values()), parse(body));
            }
            JsonNode document = discover(endpoint, id);
            if (!method.equals("GET")) {
                throw notAllowed();
            }
            return read(reader -> document);
        } catch (ScimError error) {
            return Reply.error(error.status, error.type, String.valueOf(error.getMessage()));
        }
    }

    private JsonNode discover(String endpoint, String id) throws ScimError {
        Discovery discovery = new Discovery(base);
        if (endpoint.equals("/ServiceProviderConfig") && id.isEmpty()) {
            return discovery.configuration();
        }
        List<ObjectNode> all = switch (endpoint) {
            case "/ResourceTypes" -> discovery.resourceTypes();
            case "/Schemas" -> discovery.schemas();
            case "/Bulk", "/Me" -> throw new ScimError(501, "", endpoint + " is not offered");
            default -> throw ScimError.notFound();
        };
        return id.isEmpty()
                ? ResourceReader.list(all, 1, all.size())
                : all.stream()
                        .filter(each -> each.path("id").asText().equals(id))
                        .findFirst()
                        .orElseThrow(ScimError::notFound);
    }

    private Reply onResources(ResourceType type, String method, String id, JsonNode query, byte[] body)
            throws IOException {
        Selection selection = new Selection(type, query);
        String target = id.isEmpty() ? "all" : id.equals(SEARCH) ? "search" : "one";
        return switch (method + " " + target) {
            case "GET all" -> search(List.of(type), query);
            case "POST search" -> search(List.of(type), parse(body));
            case "GET one" -> read(reader -> reader.present(type, reader.require(type, id), selection));
            case "POST all" -> {
                JsonNode sent = parse(body);
                yield write(
                        (reader, writer) -> writer.create(type, sent),
                        (reader, row) -> new Reply(
                                201,
                                Optional.of(reader.present(type, row, selection)),
                                Optional.of(reader.locationOf(type, row.id()))));
            }
            case "PUT one" -> {
                JsonNode sent = parse(body);
                yield write(
                        (reader, writer) -> writer.replace(type, reader.require(type, id), sent),
                        (reader, row) -> Reply.of(reader.present(type, row, selection)));
            }
            case "PATCH one" -> {
                Patch patch = new Patch(type, parse(body));
                yield write(
                        (reader, writer) -> writer.patch(type, reader.require(type, id), patch),
                        // Listing all members after each change would make filling a group quadratic.
                        (reader, row) -> type == ResourceType.GROUP && !selection.isLimited()
                                ? Reply.EMPTY
                                : Reply.of(reader.present(type, row, selection)));
            }
            case "DELETE one" ->
                write(
                        (reader, writer) -> {
                            ScimResources.Row row = reader.require(type, id);
                            writer.delete(type, row);
                            return row;
                        },
                        (reader, row) -> Reply.EMPTY);
            default -> throw notAllowed();
        };
    }

    private Reply search(List<ResourceType> types, JsonNode parameters) throws IOException {
        return read(reader -> reader.search(types, parameters));
    }

    private Reply read(Reading reading) throws IOException {
        return kdc.database.read(transaction -> {
            ScimSetup.authenticate(transaction, token, source);
            return Reply.of(reading.from(new ResourceReader(transaction, base)));
        });
    }

    private ResourceWriter writerIn(Transaction transaction) throws IOException {
        Administration administration = new Administration(kdc, ScimSetup.authenticate(transaction, token, source));
        return new ResourceWriter(transaction, administration.provisioning(transaction));
    }

    /** Whatever could refuse the request does so in the first transaction, so that it changes nothing. */
    private Reply write(Writing writing, Answering answering) throws IOException {
        try {
            Written written = kdc.database.write(transaction -> {
                ResourceWriter writer = writerIn(transaction);
                ResourceReader reader = new ResourceReader(transaction, base);
                ScimResources.Row row = writing.with(reader, writer);
                return new Written(
                        row,
                        writer.joining,
                        writer.joining.isEmpty() ? Optional.of(answering.about(reader, row)) : Optional.empty());
            });
            if (written.reply.isPresent()) {
                return written.reply.get();
            }
            kdc.database.writeInTurns(
                    transaction -> {
                        writerIn(transaction).joinSome(written.row.id(), written.joining);
                        return !written.joining.isEmpty();
                    },
                    () -> {});
            return kdc.database.read(
                    transaction -> answering.about(new ResourceReader(transaction, base), written.row));
        } catch (Failure | PairmailException e) {
            if (!CONFLICTS.contains(Failure.of(e).code())) {
                throw e;
            }
            String detail = String.valueOf(e.getMessage());
            // Asking for someone else's address is what a stolen token would do.
            kdc.database.change(transaction ->
                    transaction.audit.add(ScimSetup.authenticate(transaction, token, source), "refuse", "", detail));
            return Reply.error(409, Failure.of(e).code() == ErrorCode.TOO_LARGE ? "" : "uniqueness", detail);
        }
    }

    private static JsonNode parse(byte[] body) throws ScimError {
        JsonNode parsed;
        try {
            parsed = JSON.readTree(body);
        } catch (IOException e) {
            throw ScimError.bad("invalidSyntax", "the body is not JSON, is nested too deeply, or has a name twice");
        }
        if (!parsed.isObject()) {
            throw ScimError.bad("invalidSyntax", "the body must be a JSON object");
        }
        return parsed;
    }

    private static ScimError notAllowed() {
        return new ScimError(405, "", "that method is not allowed here");
    }
}
