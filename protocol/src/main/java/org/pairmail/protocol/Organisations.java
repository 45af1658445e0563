package org.pairmail.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.pairmail.core.Realm;
import org.pairmail.core.io.FieldFile;
import org.pairmail.core.io.MalformedFileException;

/**
 * The realms of other organisations, as an administrator has pinned them. Each domain has a line of its own, so that a split
 * realm's holders count for the domains that they have in common. The names are part of the vault's format.
 *
 * @param realms by id, the lines of each realm's file that the id depends on
 */
public record Organisations(List<Pin> pins, Map<String, String> realms) {
    public static final Organisations NONE = new Organisations(List.of(), Map.of());

    public static final String CURRENT = "organisation";
    public static final String REPLACED = "replaced-organisation";
    public static final String REALM = "organisation-realm";

    /** The id of no realm. As a replaced one, it stops mail to a domain whose pin was lost in a restore. */
    public static final String AWAITED = "0".repeat(64);

    private static final long MAX_SECONDS = 1L << 40;
    private static final Pattern DOMAIN = Pattern.compile("[a-z0-9.-]{1,253}");
    private static final Pattern ID = Pattern.compile("[0-9a-f]{64}");
    private static final Pattern PARAMETER = Pattern.compile("(pairmail|q|r|master-public|period-days) [0-9a-f]+");

    /**
     * One realm for one domain.
     *
     * @param time in Unix seconds: when the realm was replaced, or else since when the domain has had a pin
     */
    public record Pin(String domain, String realmId, boolean replaced, long time) {
        /** Its line without the time, which differs between honest holders. */
        public String claim() {
            return (replaced ? REPLACED : CURRENT) + " " + domain + " " + realmId;
        }
    }

    /** It keeps no pin without its realm, and no realm without a pin. */
    public Organisations {
        Map<String, String> known = realms;
        pins = pins.stream()
                .filter(pin -> known.containsKey(pin.realmId))
                .sorted(Comparator.comparing(Pin::domain).thenComparing(Pin::claim))
                .toList();
        Map<String, String> used = new TreeMap<>(known);
        used.keySet().retainAll(pins.stream().map(Pin::realmId).collect(Collectors.toSet()));
        realms = used;
    }

    /** A realm's file without what its own organisation claims or may change: domains, partners, key server and holders. */
    public static String parametersOf(Realm realm) {
        return parametersIn(realm.toText());
    }

    private static String parametersIn(String file) {
        return file.lines()
                .filter(PARAMETER.asMatchPredicate())
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    public Optional<Pin> currentFor(String domain) {
        return pins.stream()
                .filter(pin -> !pin.replaced && pin.domain.equals(domain))
                .findFirst();
    }

    /** Whether the domain has a realm, or has had one that was replaced. */
    public boolean isKnown(String domain) {
        return pins.stream().anyMatch(pin -> pin.domain.equals(domain));
    }

    /** With the realm {@link #AWAITED} for this domain. Empty if that is no domain, or is known already. */
    public Optional<Organisations> awaiting(String domain, long time) {
        if (!DOMAIN.matcher(domain).matches() || isKnown(domain)) {
            return Optional.empty();
        }
        List<Pin> more = new ArrayList<>(pins);
        more.add(new Pin(domain, AWAITED, true, time));
        Map<String, String> files = new TreeMap<>(realms);
        files.put(AWAITED, "pairmail 1\n");
        return Optional.of(new Organisations(more, files));
    }

    public Organisations without(Set<String> domains) {
        return new Organisations(
                pins.stream().filter(pin -> !domains.contains(pin.domain)).toList(), realms);
    }

    public String toText() {
        StringBuilder text = new StringBuilder();
        pins.forEach(pin -> text.append(pin.claim() + " " + pin.time + "\n"));
        realms.forEach((id, file) -> text.append(
                REALM + " " + id + " " + Base64.getEncoder().encodeToString(file.getBytes(US_ASCII)) + "\n"));
        return text.toString();
    }

    /** It skips all other lines. Whether a realm has its id shows only when it is used, since that check is slow. */
    public static Organisations parse(String text) throws MalformedFileException {
        FieldFile fields = new FieldFile(text, Set.of(CURRENT, REPLACED, REALM));
        List<Pin> pins = new ArrayList<>();
        for (String name : List.of(CURRENT, REPLACED)) {
            for (FieldFile.Entry line : fields.all(name)) {
                FieldFile.Entry rest = line.afterFirstWord();
                pins.add(new Pin(
                        matching(line.firstWord(), DOMAIN),
                        matching(rest.firstWord(), ID),
                        name.equals(REPLACED),
                        rest.afterFirstWord().decimalUpTo(MAX_SECONDS)));
            }
        }
        Map<String, String> realms = new TreeMap<>();
        for (FieldFile.Entry line : fields.all(REALM)) {
            try {
                byte[] file = Base64.getDecoder().decode(line.afterFirstWord().text());
                realms.putIfAbsent(matching(line.firstWord(), ID), parametersIn(new String(file, US_ASCII)));
            } catch (IllegalArgumentException e) {
                throw line.error("it is not base64");
            }
        }
        return new Organisations(pins, realms);
    }

    private static String matching(FieldFile.Entry word, Pattern form) throws MalformedFileException {
        if (!form.matcher(word.text()).matches()) {
            throw word.error("it does not name a domain and a realm as a key server does");
        }
        return word.text();
    }
}
