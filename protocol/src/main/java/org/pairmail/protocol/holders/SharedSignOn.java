package org.pairmail.protocol.holders;

import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Several holders that trust one sign-on provider, and so count as one party. */
public record SharedSignOn(String provider, List<String> holders) {
    public static <T> List<SharedSignOn> among(List<T> all, Function<T, String> holder, Function<T, String> provider) {
        return all.stream()
                .collect(Collectors.groupingBy(provider, TreeMap::new, Collectors.mapping(holder, Collectors.toList())))
                .entrySet()
                .stream()
                .filter(group -> group.getValue().size() > 1)
                .map(group -> new SharedSignOn(group.getKey(), group.getValue()))
                .toList();
    }

    /** Words for the user. */
    public String warning() {
        return String.join(" and ", holders) + " admit devices by the sign-on of " + provider
                + ", so whoever runs it counts as " + holders.size() + " holders; tell your administrators";
    }
}
