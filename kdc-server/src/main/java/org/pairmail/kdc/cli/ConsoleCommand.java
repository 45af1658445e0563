package org.pairmail.kdc.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pairmail.core.Address;
import org.pairmail.kdc.Administrators;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.ConsoleRole;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "console",
        description = "Sets up the web console and its administrators.",
        subcommands = {
            ConsoleCommand.On.class,
            ConsoleCommand.Off.class,
            ConsoleCommand.Add.class,
            ConsoleCommand.Link.class,
            ConsoleCommand.SetRole.class,
            ConsoleCommand.Remove.class,
            ConsoleCommand.Status.class
        })
final class ConsoleCommand {
    private static final String ROLES = "owner, help-desk or auditor";

    private ConsoleCommand() {}

    @Command(name = "on", description = "Turns the console on. A running key server opens its port at once.")
    static final class On extends FolderCommand {
        @Option(
                names = "--url",
                paramLabel = "URL",
                description = "Where browsers reach it. Default: as it is, or http://localhost:8444.")
        private @Nullable String typed;

        @Override
        void run() throws IOException {
            Optional<URI> before = kdc().database.read(Administrators::urlIn);
            URI url = typed == null ? before.orElse(Administrators.DEFAULT_URL) : Administrators.parseUrl(typed);
            Administrators accounts = new Administrators(administration());
            accounts.setUrl(Optional.of(url));
            print("The console is on, at " + url, object().put("on", true).put("url", url.toString()));
            if (accounts.all().isEmpty()) {
                err().println("Add its first owner with: pairmail kdc console add ADDRESS --role owner");
            } else if (before.filter(old -> !old.getHost().equals(url.getHost()))
                    .isPresent()) {
                err().println(
                                "Passkeys belong to a host's name, so each administrator needs: pairmail kdc console link ADDRESS");
            }
        }
    }

    @Command(name = "off", description = "Turns the console off, and ends its sessions and links. Accounts stay.")
    static final class Off extends FolderCommand {
        @Override
        void run() throws IOException {
            new Administrators(administration()).setUrl(Optional.empty());
            print("The console is off.", object().put("on", false));
        }
    }

    /** A command about one account. */
    abstract static class AccountCommand extends FolderCommand {
        @Parameters(index = "0", paramLabel = "ADDRESS", description = "The administrator's mail address.")
        private String typed = "";

        final Address address() throws IOException {
            return Address.parse(typed);
        }

        final Administrators accounts() throws IOException {
            return new Administrators(administration());
        }

        final ConsoleRole role(String label) {
            requireUsage(ConsoleRole.labelled(label).isPresent(), "a role is " + ROLES);
            return ConsoleRole.labelled(label).orElseThrow();
        }

        final void printLink(URI link) throws IOException {
            print(link.toString(), object().put("address", address().toString()).put("link", link.toString()));
            err().println("Hand this link to " + address() + " in private. It signs in once, within "
                    + Administrators.LINK_LASTS.toHours() + " hours, while \"kdc serve\" runs.");
        }
    }

    @Command(name = "add", description = "Adds an administrator, and prints their one-time link.")
    static final class Add extends AccountCommand {
        @Option(names = "--role", required = true, paramLabel = "ROLE", description = "One of " + ROLES + ".")
        private String label = "";

        @Override
        void run() throws IOException {
            ConsoleRole role = role(label);
            printLink(accounts().add(address(), role));
        }
    }

    @Command(
            name = "link",
            description = "Prints a new one-time link. Using it removes the account's passkeys and sign-on.")
    static final class Link extends AccountCommand {
        @Override
        void run() throws IOException {
            printLink(accounts().newLink(address()));
        }
    }

    @Command(name = "role", description = "Changes an administrator's role, which ends their sessions.")
    static final class SetRole extends AccountCommand {
        @Parameters(index = "1", paramLabel = "ROLE", description = "One of " + ROLES + ".")
        private String label = "";

        @Override
        void run() throws IOException {
            ConsoleRole role = role(label);
            accounts().setRole(address(), role);
            print(
                    address() + " has the role " + role.label() + ".",
                    object().put("address", address().toString()).put("role", role.label()));
        }
    }

    @Command(name = "remove", description = "Removes an administrator, with their sessions, passkeys and links.")
    static final class Remove extends AccountCommand {
        @Override
        void run() throws IOException {
            accounts().remove(address());
            print(
                    address() + " can no longer sign in to the console.",
                    object().put("address", address().toString()));
        }
    }

    @Command(name = "status", description = "Shows whether the console is on, and lists its administrators.")
    static final class Status extends FolderCommand {
        @Override
        void run() throws IOException {
            Optional<String> url = kdc().database.read(Administrators::urlIn).map(URI::toString);
            List<String> lines = new ArrayList<>(
                    List.of(url.map(at -> "The console is on, at " + at).orElse("The console is off.")));
            ObjectNode fields = object().put("on", url.isPresent()).put("url", url.orElse(null));
            ArrayNode listed = fields.putArray("administrators");
            for (Administrators.Summary each : new Administrators(administration()).all()) {
                AdministratorRow account = each.account();
                lines.add(String.join(
                        "  ",
                        account.address(),
                        account.role().label(),
                        each.waysIn(),
                        "added by " + account.addedBy()));
                listed.addObject()
                        .put("address", account.address())
                        .put("role", account.role().label())
                        .put("passkeys", each.passkeys())
                        .put("signOn", !account.subject().isEmpty())
                        .put(
                                "lastSignIn",
                                each.lastSignIn().map(Instant::toString).orElse(null));
            }
            print(String.join(System.lineSeparator(), lines), fields);
        }
    }
}
