package org.pairmail.mailclient.store;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How far the sending of a letter has come. These names are stored.
 *
 * @param plain whether the user has chosen to send it without encryption
 * @param fates by recipient
 * @param problems by recipient, or under the empty name for the letter as a whole
 * @param copied whether Sent has its copy
 */
public record Dispatch(boolean plain, Map<String, Fate> fates, Map<String, String> problems, boolean copied) {
    public static final Dispatch NONE = new Dispatch(false, Map.of(), Map.of(), false);

    public enum Fate {
        WAITING,
        /** All of it has gone out, and no answer has been noted. It is sent again only if the user says so. */
        UNSURE,
        SENT,
        REFUSED
    }

    public List<String> with(Fate fate) {
        return fates.keySet().stream()
                .filter(recipient -> fates.get(recipient) == fate)
                .toList();
    }

    /** Whether anyone has, or may have, got it. */
    public boolean hasLeft() {
        return fates.containsValue(Fate.SENT) || fates.containsValue(Fate.UNSURE);
    }

    public boolean reachedAll() {
        return with(Fate.SENT).size() == fates.size();
    }

    public Dispatch noting(Collection<String> recipients, Fate fate, String problem) {
        Map<String, Fate> newFates = new LinkedHashMap<>(fates);
        Map<String, String> newProblems = new LinkedHashMap<>(problems);
        for (String recipient : recipients) {
            newFates.put(recipient, fate);
            newProblems.put(recipient, problem);
        }
        newProblems.values().removeIf(String::isEmpty);
        return new Dispatch(plain, newFates, newProblems, copied);
    }

    /** An empty one clears it. */
    public Dispatch withProblem(String problem) {
        Map<String, String> newProblems = new LinkedHashMap<>(problems);
        newProblems.put("", problem);
        newProblems.values().removeIf(String::isEmpty);
        return new Dispatch(plain, fates, newProblems, copied);
    }

    public Dispatch asCopied() {
        return new Dispatch(plain, fates, problems, true);
    }

    public String describeProblems() {
        return problems.entrySet().stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getValue,
                        LinkedHashMap::new,
                        Collectors.mapping(Map.Entry::getKey, Collectors.joining(", "))))
                .entrySet()
                .stream()
                .map(problem -> (problem.getValue().isEmpty() ? "" : problem.getValue() + ": ") + problem.getKey())
                .collect(Collectors.joining("; "));
    }
}
