package org.pairmail.engine.store;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.pairmail.engine.mail.Flag;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The folders of all accounts. */
public final class Folders {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String PLACE = "folder";

    /** In the column of the validity. */
    private static final long NOT_ON_SERVER = -1;

    public final FolderRenames renames;

    private final LocalDatabase database;
    private final StoreCipher cipher;

    /** By their sealed bytes, since a sync asks for the folders again and again. */
    private volatile Map<ByteBuffer, Name> opened = Map.of();

    /** What is sealed of a folder. These names are stored. */
    public record Name(String account, String name, char separator, MailFolder.Role role) {}

    Folders(LocalDatabase database, StoreCipher cipher) {
        this.database = database;
        this.cipher = cipher;
        renames = new FolderRenames(database, cipher);
    }

    /** Without those whose rows are damaged. */
    public List<MailFolder> all() throws IOException {
        Map<String, List<Row>> byAccount = rows().stream()
                .collect(Collectors.groupingBy(row -> row.name.account, LinkedHashMap::new, Collectors.toList()));
        List<MailFolder> folders = new ArrayList<>();
        for (Map.Entry<String, List<Row>> account : byAccount.entrySet()) {
            FolderNaming naming = namingOf(account.getValue());
            Collection<FolderRenames.Rename> pending =
                    renames.of(account.getKey()).values();
            account.getValue().forEach(row -> folders.add(row.toFolder(naming, pending)));
        }
        folders.sort(Comparator.comparing(MailFolder::role)
                .thenComparing(MailFolder::rawPath, String.CASE_INSENSITIVE_ORDER));
        return folders;
    }

    private record Row(Name name, Map<String, Object> columns) {
        boolean onServer() {
            return Columns.number(columns, "validity") != NOT_ON_SERVER;
        }

        MailFolder toFolder(FolderNaming naming, Collection<FolderRenames.Rename> pending) {
            String path = name.name;
            if (onServer()) {
                path = naming.pathOf(path, name.separator);
                for (FolderRenames.Rename rename : pending) {
                    path = rename.applyTo(path);
                }
            }
            return new MailFolder(
                    Columns.number(columns, "id"),
                    name.account,
                    name.name,
                    name.separator,
                    path,
                    name.role,
                    Columns.number(columns, "deleted") != 0,
                    onServer(),
                    Math.max(0, Columns.number(columns, "validity")),
                    Columns.number(columns, "modseq"),
                    Columns.number(columns, "complete") != 0,
                    (int) Columns.number(columns, "count"));
        }
    }

    private List<Row> rows() throws IOException {
        List<Row> rows = new ArrayList<>();
        Map<ByteBuffer, Name> names = new HashMap<>();
        for (Map<String, Object> columns : database.read(handle -> handle.select(
                        "SELECT folders.*, COALESCE(count, 0) AS count FROM folders LEFT JOIN unread ON folder = id")
                .mapToMap()
                .list())) {
            byte[] stored = Columns.bytes(columns, "sealed");
            nameIn(stored).ifPresent(name -> {
                names.put(ByteBuffer.wrap(stored), name);
                rows.add(new Row(name, columns));
            });
        }
        opened = names;
        return rows;
    }

    private Optional<Name> nameIn(byte[] stored) throws IOException {
        Name known = opened.get(ByteBuffer.wrap(stored));
        if (known != null) {
            return Optional.of(known);
        }
        Optional<byte[]> json = cipher.tryOpen(PLACE, stored);
        return json.isEmpty() ? Optional.empty() : Optional.of(JSON.readValue(json.get(), Name.class));
    }

    public FolderNaming namingOf(String account) throws IOException {
        return namingOf(
                rows().stream().filter(row -> row.name.account.equals(account)).toList());
    }

    private static FolderNaming namingOf(List<Row> rows) {
        return FolderNaming.of(
                rows.stream().filter(Row::onServer).map(Row::name).toList());
    }

    public List<MailFolder> of(String account) throws IOException {
        return all().stream().filter(folder -> folder.account().equals(account)).toList();
    }

    public MailFolder get(long id) throws IOException {
        return all().stream()
                .filter(folder -> folder.id() == id)
                .findFirst()
                .orElseThrow(() -> new Failure(ErrorCode.NO_SUCH_FOLDER, "that folder is gone"));
    }

    public Optional<MailFolder> onServerWithRole(String account, MailFolder.Role role) throws IOException {
        return of(account).stream()
                .filter(folder -> folder.role() == role && folder.onServer())
                .findFirst();
    }

    /** If there is none, it is made here now, and on the server at the next chance. */
    public MailFolder withRole(String account, MailFolder.Role role) throws IOException {
        Optional<MailFolder> known =
                of(account).stream().filter(folder -> folder.role() == role).findFirst();
        return known.isPresent() ? known.get() : create(new Name(account, role.usualName(), '/', role));
    }

    /** One that the server has. */
    public MailFolder add(Name name) throws IOException {
        return insert(name, 0);
    }

    /** It is made on the server at the next chance. */
    public MailFolder create(Name name) throws IOException {
        return insert(name, NOT_ON_SERVER);
    }

    private MailFolder insert(Name name, long validity) throws IOException {
        return database.write(handle -> {
            Optional<MailFolder> known = of(name.account).stream()
                    .filter(folder -> folder.name().equals(name.name))
                    // A name is free for a new folder as soon as the user has renamed the old one.
                    .filter(folder ->
                            validity != NOT_ON_SERVER || folder.rawPath().equals(name.name))
                    .findFirst();
            return known.isPresent()
                    ? known.get()
                    : get(handle.select(
                                    "INSERT INTO folders (sealed, validity) VALUES (?, ?) RETURNING id",
                                    cipher.seal(PLACE, JSON.writeValueAsBytes(name)),
                                    validity)
                            .mapTo(long.class)
                            .one());
        });
    }

    public void rename(long id, Name name) throws IOException {
        database.change(handle -> handle.execute(
                "UPDATE folders SET sealed = ?, validity = MAX(validity, 0) WHERE id = ?",
                cipher.seal(PLACE, JSON.writeValueAsBytes(name)),
                id));
    }

    /** For a folder that the server does not have yet. */
    public void renameUnmade(MailFolder folder, String path) throws IOException {
        database.change(handle -> handle.execute(
                "UPDATE folders SET sealed = ? WHERE id = ?",
                cipher.seal(PLACE, JSON.writeValueAsBytes(new Name(folder.account(), path, '/', folder.role()))),
                folder.id()));
    }

    public void setDeleted(long id, boolean deleted) throws IOException {
        database.change(handle -> handle.execute("UPDATE folders SET deleted = ? WHERE id = ?", deleted, id));
    }

    /**
     * Mail that was on its way into it goes back to where the server has it. If it holds mail that the server has nowhere, it
     * stays for that mail, as a folder that is to be made. Returns whether it is gone.
     */
    public boolean remove(long id) throws IOException {
        return database.write(handle -> {
            handle.execute(
                    "UPDATE uploads SET step = 1, uid = NULL WHERE step > 0 AND (SELECT home FROM mail WHERE id = mail) = ?",
                    id);
            handle.execute(
                    "DELETE FROM mail WHERE folder = ? AND (shared_id IS NOT NULL OR flags & ?) AND "
                            + PendingUploads.IS_PENDING,
                    id,
                    Flag.DELETED.bit);
            handle.execute(
                    "UPDATE mail SET home = folder WHERE home = ? AND folder <> ? AND " + PendingUploads.IS_PENDING,
                    id,
                    MailRow.PURGED);
            handle.execute("UPDATE mail SET folder = home WHERE folder = ? AND NOT " + PendingUploads.IS_PENDING, id);
            if (MailRow.select(database, "folder = ? AND " + PendingUploads.IS_PENDING + " LIMIT 1", id)
                    .isEmpty()) {
                handle.execute("DELETE FROM folders WHERE id = ?", id);
                return true;
            }
            handle.execute("DELETE FROM mail WHERE home = ? AND NOT " + PendingUploads.IS_PENDING, id);
            for (MailFolder folder : all()) {
                if (folder.id() == id) {
                    renameUnmade(folder, folder.rawPath());
                }
            }
            handle.execute(
                    "UPDATE folders SET validity = ?, modseq = 0, complete = 0, deleted = 0 WHERE id = ?",
                    NOT_ON_SERVER,
                    id);
            return false;
        });
    }

    /** Removes a folder that the server does not have yet. Mail on its way into it goes into the other. */
    public void merge(long unmade, long into) throws IOException {
        database.change(handle -> {
            handle.execute("UPDATE mail SET folder = ? WHERE folder = ?", into, unmade);
            remove(unmade);
        });
    }

    /** The ids of those whose rows do not open. */
    public List<Long> damaged() throws IOException {
        List<Long> ids = new ArrayList<>(database.read(handle ->
                handle.select("SELECT id FROM folders").mapTo(long.class).list()));
        ids.removeAll(all().stream().map(MailFolder::id).toList());
        return ids;
    }
}
