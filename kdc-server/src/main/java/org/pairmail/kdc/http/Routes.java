package org.pairmail.kdc.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.pairmail.kdc.DeviceService;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.KeyIssuer;
import org.pairmail.kdc.KeywordKeys;
import org.pairmail.kdc.PartnerRequests;
import org.pairmail.kdc.Refusal;
import org.pairmail.kdc.RequestGuard;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.ServerSecrets;
import org.pairmail.kdc.SignOn;
import org.pairmail.kdc.WithdrawalExchange;
import org.pairmail.protocol.DirectoryPage;
import org.pairmail.protocol.KdcProtocol;
import org.pairmail.protocol.PartnerVerdict;
import org.pairmail.protocol.SignOnOffer;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The HTTPS interface, as {@code openapi.yaml} describes it. */
final class Routes {
    private static final Pattern MILLISECONDS = Pattern.compile("[0-9]{1,15}");

    private final Kdc kdc;
    private final RequestGuard guard;
    private final ServerSecrets secrets;
    private final WithdrawalExchange exchange;
    private final HolderRoutes holder;
    private final DeviceService deviceService;
    private final KeywordKeys keywords;
    private final SelfService selfService;
    private final SignOnRoutes signOn;
    private final ServerOptions serving;
    final WorkQueue queue = new WorkQueue();
    private final Metrics metrics = new Metrics(queue);

    private String realmFile = "";
    private long epoch;
    private boolean behind;
    private long realmFileUntil = System.nanoTime();

    interface Answer {
        String to(ApiRequest request) throws Exception;
    }

    record Route(HandlerType method, String path, Answer answer) {}

    Routes(
            Kdc kdc,
            ServerSecrets secrets,
            RequestGuard guard,
            SelfService selfService,
            WithdrawalExchange exchange,
            ServerOptions serving) {
        this.kdc = kdc;
        this.guard = guard;
        this.selfService = selfService;
        this.serving = serving;
        this.secrets = secrets;
        this.exchange = exchange;
        holder = new HolderRoutes(kdc, secrets, guard, exchange, metrics);
        deviceService = new DeviceService(kdc, guard);
        signOn = new SignOnRoutes(new SignOn(kdc, secrets, guard));
        keywords = new KeywordKeys(kdc, secrets, guard);
    }

    void addTo(RoutesConfig config) {
        kdc.database.reportTo(serving.problems());
        if (kdc.isHolder()) {
            metrics.watch(exchange);
        }
        all().forEach(route -> config.addHttpHandler(route.method, route.path, context -> serve(route, context)));
        new StartPage(kdc, serving.problems()).addTo(config);
    }

    List<Route> all() {
        return List.of(
                new Route(HandlerType.POST, "/v1/enrol", queued(this::enrol)),
                new Route(HandlerType.GET, "/v1/keys/{period}", queued(this::key)),
                new Route(HandlerType.POST, "/v1/holder/enrol", atHolder(holder::enrol)),
                new Route(HandlerType.POST, "/v1/holder/admit", atHolder(holder::admit)),
                new Route(HandlerType.GET, "/v1/shares/{period}", atHolder(holder::share)),
                new Route(HandlerType.POST, "/v1/vouchers", atHolder(holder::vouch)),
                new Route(HandlerType.POST, WithdrawalExchange.PATH, atHolder(holder::withdrawals)),
                new Route(HandlerType.GET, "/v1/me", queued(this::status)),
                new Route(HandlerType.GET, "/v1/directory", queued(this::directory)),
                new Route(
                        HandlerType.POST,
                        "/v1/invitations",
                        queued(request -> deviceService
                                        .inviteDevice(request.source, request.credential())
                                        .toLine() + "\n")),
                new Route(
                        HandlerType.DELETE,
                        "/v1/devices/{id}",
                        queued(request -> deviceService.revokeDevice(
                                        request.source, request.credential(), request.deviceId(), request.keptIds())
                                + "\n")),
                new Route(HandlerType.GET, "/v1/devices/{id}/descendants", queued(this::descendants)),
                new Route(
                        HandlerType.GET,
                        "/v1/keyword-keys",
                        queued(request -> keywords.list(request.source, request.credential()))),
                new Route(
                        HandlerType.GET,
                        "/v1/keyword-keys/{id}",
                        queued(request -> keywords.signed(request.source, request.credential(), request.path("id")))),
                new Route(
                        HandlerType.GET,
                        "/v1/keywords/own",
                        queued(request ->
                                keywords.own(request.source, request.credential(), request.requiredAddress()))),
                new Route(HandlerType.POST, "/v1/keywords/on", queued(this::publishKeywordKey)),
                new Route(
                        HandlerType.POST,
                        "/v1/keywords/off",
                        queued(request ->
                                keywords.withdraw(request.source, request.credential(), request.requiredAddress()))),
                new Route(HandlerType.GET, SignOnOffer.PATH, queued(signOn::offer)),
                new Route(HandlerType.POST, SignOnOffer.PATH + "/code", this::redeemSignOn),
                new Route(
                        HandlerType.POST,
                        PartnerVerdict.PATH,
                        queued(request -> new PartnerRequests(kdc, guard)
                                .add(request.source, request.credential(), request.requiredAddress())
                                .toText())),
                new Route(HandlerType.POST, "/v1/codes", queued(this::requestCode)),
                new Route(HandlerType.GET, KdcProtocol.WELL_KNOWN, this::realm),
                new Route(HandlerType.GET, "/v1/openapi.yaml", request -> description()),
                new Route(HandlerType.GET, "/health", request -> health()),
                new Route(HandlerType.GET, "/metrics", this::metrics));
    }

    private String enrol(ApiRequest request) throws IOException, ApiRequest.Malformed {
        return metrics.countKeys(issuer().enrol(
                        request.source, request.field("invitation"), request.credential(), request.deviceName()));
    }

    private String key(ApiRequest request) throws IOException, ApiRequest.Malformed {
        return metrics.countKeys(
                issuer().keyFor(request.source, request.credential(), request.address(), request.period()));
    }

    /** A holder refuses before it looks at an invitation, so that a device that knows no split realms uses none up. */
    private KeyIssuer issuer() throws ApiRequest.Malformed {
        if (kdc.isHolder()) {
            throw new ApiRequest.Malformed(
                    Refusal.Kind.SPLIT_REALM,
                    "this is a holder of a split realm, and has no whole key; update Pairmail");
        }
        return new KeyIssuer(kdc, secrets.master(), guard);
    }

    private String status(ApiRequest request) throws IOException, ApiRequest.Malformed {
        return deviceService
                .of(
                        request.source,
                        request.credential(),
                        kdc.isHolder() ? secrets.share().roster().epoch() : 0)
                .toText();
    }

    private String publishKeywordKey(ApiRequest request) throws IOException, ApiRequest.Malformed {
        return keywords.publish(
                request.source,
                request.credential(),
                request.requiredAddress(),
                new KeywordKeys.Offer(
                        request.field("mode"),
                        request.field("key"),
                        request.field("secret"),
                        request.isSet("chosen"),
                        kdc.isHolder() ? Long.parseLong(request.field("since", MILLISECONDS)) : 0));
    }

    private String directory(ApiRequest request) throws IOException, ApiRequest.Malformed {
        return deviceService
                .directory(request.source, request.credential(), request.address("after"))
                .map(DirectoryPage::toText)
                .orElse(DirectoryPage.NONE);
    }

    private String descendants(ApiRequest request) throws IOException, ApiRequest.Malformed {
        return deviceService.descendantsOf(request.source, request.credential(), request.deviceId()).stream()
                .map(id -> "descendant " + id + "\n")
                .collect(Collectors.joining());
    }

    private String requestCode(ApiRequest request) throws IOException, ApiRequest.Malformed {
        selfService.requestCode(request.source, request.requiredAddress());
        return "If that address can enrol itself, a code is on its way.\n";
    }

    /** It waits for the provider, and so keeps out of the queue once its fields are read. */
    private String redeemSignOn(ApiRequest request) throws Exception {
        queued(SignOnRoutes::check).to(request);
        return signOn.redeem(request);
    }

    private String metrics(ApiRequest request) throws IOException {
        if (!serving.showsMetricsTo(request.peer)) {
            throw new Refusal(
                    Refusal.Kind.REFUSED, "metrics are for this machine, and for those that --metrics-from names");
        }
        return metrics.text();
    }

    private String realm(ApiRequest request) throws IOException {
        guard.checkNotPaused(request.source);
        if (kdc.isHolder()) {
            noteEpoch();
        }
        return realmFile();
    }

    /** A device that has met a new epoch asks for its roster at once, and must not be given the last second's. */
    private synchronized void noteEpoch() throws IOException {
        try {
            long present = secrets.share().roster().epoch();
            if (present != epoch) {
                epoch = present;
                realmFileUntil = System.nanoTime();
            }
        } catch (Failure failure) {
            // A holder that has left still tells devices of the roster that followed it.
            if (failure.code() != ErrorCode.NOT_A_HOLDER) {
                throw failure;
            }
        }
    }

    /** The database answers, if the realm file can be made. */
    private synchronized String health() throws IOException {
        checkNotLeft();
        realmFile();
        if (behind) {
            throw Refusal.notCaughtUp();
        }
        return "ok\n";
    }

    /** Anyone may ask, so this takes no write lock and waits in no queue. An answer stands for a second, and a flood costs the database nothing. */
    private synchronized String realmFile() throws IOException {
        if (System.nanoTime() - realmFileUntil >= 0) {
            realmFile = kdc.realm().toText();
            behind = kdc.database.read(transaction -> transaction.settings.isBehind());
            realmFileUntil = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        }
        return realmFile;
    }

    private static String description() throws IOException {
        try (InputStream in = requireNonNull(Routes.class.getResourceAsStream("openapi.yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** A holder that has left the roster has erased its share, and its word no longer counts. */
    private void checkNotLeft() throws IOException {
        if (kdc.isHolder()) {
            secrets.share();
        }
    }

    private Answer atHolder(Answer answer) {
        return queued(request -> {
            if (!kdc.isHolder()) {
                throw new ApiRequest.Malformed(Refusal.Kind.NOT_A_HOLDER, "this is a single key server");
            }
            return answer.to(request);
        });
    }

    private Answer queued(Answer answer) {
        return request -> {
            guard.checkNotPaused(request.source);
            checkNotLeft();
            try {
                request.readForm();
                return queue.run(() -> answer.to(request));
            } catch (ApiRequest.Malformed malformed) {
                throw queue.run(() -> guard.record(request.source, malformed.refusal));
            }
        };
    }

    private void serve(Route route, Context context) {
        long start = System.nanoTime();
        String text;
        try {
            text = route.answer.to(new ApiRequest(context));
        } catch (Refusal refusal) {
            text = refuse(context, refusal);
        } catch (Exception e) {
            text = refuse(context, refusalFor(Failure.of(e)));
        }
        context.header("Cache-Control", "no-store")
                .contentType("text/plain; charset=utf-8")
                .result(text.getBytes(UTF_8));
        metrics.countRequest(route.path, context.statusCode(), System.nanoTime() - start);
    }

    private Refusal refusalFor(Failure failure) {
        if (failure.code() == ErrorCode.NOT_A_HOLDER) {
            return new Refusal(Refusal.Kind.NOT_A_HOLDER, "this server has left the realm's holders");
        }
        serving.problems().accept(failure);
        return failure.code() == ErrorCode.DATABASE_ERROR
                ? Refusal.busy()
                : new Refusal(Refusal.Kind.INTERNAL_ERROR, "see the server's output");
    }

    private static String refuse(Context context, Refusal refusal) {
        context.status(refusal.kind.status);
        if (!refusal.retryAfter.isZero()) {
            context.header(
                    "Retry-After",
                    Long.toString(refusal.retryAfter.plusNanos(999_999_999).toSeconds()));
        }
        return refusal.kind.code() + ": " + refusal.getMessage() + "\n";
    }
}
