package org.pairmail.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.pairmail.core.Options;
import org.pairmail.engine.WarmUp;
import org.pairmail.support.CommandProvider;
import picocli.CommandLine.Command;

/** The commands below the root. One that is asked for by its name is made without loading the others. */
final class Commands {
    /** In the order of the help. */
    private static final List<String> OWN = List.of(
            "enrol",
            "account",
            "send",
            "list",
            "read",
            "search",
            "folders",
            "tags",
            "searches",
            "sync",
            "bridge",
            "doctor",
            "outbox",
            "export",
            "import",
            "rules",
            "contacts",
            "vault",
            "keys",
            "devices",
            "realms",
            "seal",
            "open",
            "combine",
            "show",
            "keywords",
            "cascade",
            "completion");

    private Commands() {}

    static List<Object> namedOrAll(String name, Supplier<Options> options) {
        if (OWN.contains(name)) {
            return List.of(own(name));
        }
        List<Object> provided = new ArrayList<>();
        for (CommandProvider provider : ServiceLoader.load(CommandProvider.class)) {
            Object command = provider.command(options);
            if (command.getClass().getAnnotation(Command.class).name().equals(name)) {
                return List.of(command);
            }
            provided.add(command);
        }
        provided.addAll(0, OWN.stream().map(Commands::own).toList());
        return provided;
    }

    static void warmUpFor(String name, boolean offline) {
        if (HandOver.COMMANDS.contains(name) || name.equals("sync")) {
            List<WarmUp> parts = new ArrayList<>(List.of(WarmUp.VAULT, WarmUp.STORE));
            if (!offline) {
                parts.add(WarmUp.NETWORK);
            }
            if (name.equals("search") || name.equals("sync")) {
                parts.add(WarmUp.INDEX);
            }
            parts.add(WarmUp.NAMES);
            WarmUp.inBackground(parts.toArray(WarmUp[]::new));
        } else if (name.equals("app")) {
            WarmUp.inBackground(WarmUp.NATIVE_CALLS);
        }
    }

    private static Object own(String name) {
        return switch (name) {
            case "enrol" -> new EnrolCommand();
            case "account" -> new AccountCommand();
            case "send" -> new SendCommand();
            case "list" -> new ListCommand();
            case "read" -> new ReadCommand();
            case "search" -> new SearchCommand();
            case "folders" -> new FoldersCommand();
            case "tags" -> new TagsCommand();
            case "searches" -> new SearchesCommand();
            case "sync" -> new SyncCommand();
            case "bridge" -> new BridgeCommand();
            case "doctor" -> new DoctorCommand();
            case "outbox" -> new OutboxCommand();
            case "export" -> new ExportCommand();
            case "import" -> new ImportCommand();
            case "rules" -> new RulesCommand();
            case "contacts" -> new ContactsCommand();
            case "vault" -> new VaultCommand();
            case "keys" -> new KeysCommand();
            case "devices" -> new DevicesCommand();
            case "realms" -> new RealmsCommand();
            case "seal" -> new SealCommand();
            case "open" -> new OpenCommand();
            case "combine" -> new CombineCommand();
            case "show" -> new ShowCommand();
            case "keywords" -> new KeywordsCommand();
            case "cascade" -> new CascadeCommand();
            case "completion" -> new CompletionCommand();
            default -> throw new IllegalArgumentException(name);
        };
    }
}
