package org.pairmail.kdc.console.web;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.pairmail.kdc.store.ConsoleRole;
import org.pairmail.support.Failure;

/** The console's routes and its menu. A path is matched exactly, so whatever varies goes into the query. */
public final class Pages {
    public static final int MAX_FORM_BYTES = 256 << 10;
    public static final int MAX_UPLOAD_BYTES = 33 << 20;

    private final Map<String, Route> routes = new LinkedHashMap<>();
    private final List<MenuItem> menu = new ArrayList<>();

    /** Answers a request. A {@link Failure} that it throws is shown above the form that was sent, as it was filled in. */
    public interface Handler {
        Response handle(Request request) throws IOException;
    }

    /** {@code permission} is empty for a route that needs no session. */
    public record Route(String method, String path, Optional<Permission> permission, int maxBytes, Handler handler) {}

    /** The menu's parts, in order. */
    public enum Heading {
        TOP(""),
        MEMBERS("Members"),
        OUTSIDE("Outside"),
        SERVER("Key server");

        final String title;

        Heading(String title) {
            this.title = title;
        }
    }

    record MenuItem(Heading heading, String label, String path, Permission permission) {}

    /** It must change nothing. */
    public void get(String path, Permission permission, Handler handler) {
        add(new Route("GET", path, Optional.of(permission), 0, handler));
    }

    /** A page with an entry in the menu. */
    public void get(Heading heading, String label, String path, Permission permission, Handler handler) {
        get(path, permission, handler);
        menu.add(new MenuItem(heading, label, path, permission));
    }

    public void post(String path, Permission permission, Handler handler) {
        add(new Route("POST", path, Optional.of(permission), MAX_FORM_BYTES, handler));
    }

    /** For a form with a file, or one that carries a file's content on. */
    public void postLarge(String path, Permission permission, Handler handler) {
        add(new Route("POST", path, Optional.of(permission), MAX_UPLOAD_BYTES, handler));
    }

    /** For those who have yet to sign in. */
    public void openGet(String path, Handler handler) {
        add(new Route("GET", path, Optional.empty(), 0, handler));
    }

    /** There is no session to tie a CSRF token to, so only the request's origin is checked. */
    public void openPost(String path, Handler handler) {
        add(new Route("POST", path, Optional.empty(), MAX_FORM_BYTES, handler));
    }

    private void add(Route route) {
        if (routes.putIfAbsent(route.method + " " + route.path, route) != null) {
            throw new IllegalStateException(route.path + " is registered twice");
        }
    }

    public List<Route> routes() {
        return List.copyOf(routes.values());
    }

    Optional<Route> find(String method, String path) {
        return Optional.ofNullable(routes.get(method + " " + path));
    }

    List<MenuItem> menuFor(ConsoleRole role) {
        return menu.stream().filter(item -> item.permission.isGivenTo(role)).toList();
    }
}
