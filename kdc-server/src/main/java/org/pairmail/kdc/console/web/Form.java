package org.pairmail.kdc.console.web;

import static j2html.TagCreator.a;
import static j2html.TagCreator.button;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.fieldset;
import static j2html.TagCreator.form;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.legend;
import static j2html.TagCreator.option;
import static j2html.TagCreator.p;
import static j2html.TagCreator.select;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.textarea;
import static java.util.Objects.requireNonNull;

import j2html.tags.DomContent;
import j2html.tags.Tag;
import j2html.tags.specialized.DivTag;
import j2html.tags.specialized.FormTag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds a form, field by field. After a failure, its fields show what was typed. */
public final class Form {
    private final Request request;
    private final String action;
    private final boolean posted;
    private final List<DomContent> parts = new ArrayList<>();
    private final Map<String, String> hidden = new HashMap<>();
    private final List<DomContent> besideButton = new ArrayList<>();
    private boolean multipart;
    private @Nullable DivTag lastField;
    private @Nullable Tag<?> lastControl;
    private String lastId = "";

    /** One of the values of a list or of radio buttons. */
    public record Choice(String value, String label) {}

    Form(Request request, String action, boolean posted) {
        this.request = request;
        this.action = action;
        this.posted = posted;
    }

    /** Put these first: by them, of several forms with one action, the one that was sent is known. */
    public Form hidden(String name, String value) {
        hidden.putIfAbsent(name, value);
        return add(hiddenField(name, value));
    }

    public Form text(String name, String label, String value) {
        return typed("text", name, label, value);
    }

    /** {@code type} is HTML's, such as email, number, date, search or url. */
    public Form typed(String type, String name, String label, String value) {
        return field(
                name,
                label,
                input().withType(type)
                        .withValue(shown(name, value))
                        .attr("autocomplete", "off")
                        .attr("spellcheck", "false"));
    }

    /** It is never shown again. */
    public Form password(String name, String label) {
        return field(name, label, input().withType("password").attr("autocomplete", "new-password"));
    }

    public Form textArea(String name, String label, String value) {
        return field(name, label, textarea(shown(name, value)).withRows("5"));
    }

    /** For a route of {@link Pages#postLarge}. {@code accept} is like ".csv,.xlsx". */
    public Form file(String name, String label, String accept) {
        return multipart().field(name, label, input().withType("file").withAccept(accept));
    }

    /** Sends long values as they are, where URL-encoding could triple them. */
    public Form multipart() {
        multipart = true;
        return this;
    }

    public Form list(String name, String label, List<Choice> choices, String value) {
        String chosen = shown(name, value);
        return field(
                name,
                label,
                select().with(choices.stream()
                        .map(choice -> option(choice.label)
                                .withValue(choice.value)
                                .withCondSelected(choice.value.equals(chosen)))));
    }

    public Form radios(String name, String label, List<Choice> choices, String value) {
        String chosen = shown(name, value);
        return add(fieldset(legend(label))
                .with(choices.stream().map(choice -> tick("radio", name, choice, choice.value.equals(chosen)))));
    }

    public Form checkbox(String name, String label, boolean checked) {
        return checkbox(name, new Choice("on", label), checked);
    }

    /** One of several with the same name. */
    public Form checkbox(String name, Choice choice, boolean checked) {
        return add(tick(
                "checkbox",
                name,
                choice,
                sent().map(typed -> typed.all(name).contains(choice.value)).orElse(checked)));
    }

    /** Explains the field that was added last. */
    public Form hint(String words) {
        requireNonNull(lastControl).attr("aria-describedby", lastId + "-hint");
        requireNonNull(lastField).with(p(words).withClass("hint").withId(lastId + "-hint"));
        return this;
    }

    /** Of the field that was added last. The handler must still check. */
    public Form required() {
        requireNonNull(lastControl).attr("required");
        return this;
    }

    public Form add(DomContent content) {
        parts.add(content);
        return this;
    }

    /** Fields that few need, folded away under {@code label} until the form has failed. None of them may be required. */
    public Form folded(String label, Consumer<Form> fields) {
        int before = parts.size();
        fields.accept(this);
        List<DomContent> added = parts.subList(before, parts.size());
        DomContent fold = details(summary(label)).with(List.copyOf(added)).withCondOpen(sent().isPresent());
        added.clear();
        return add(fold);
    }

    /** A link beside the button. */
    public Form cancel(String url) {
        besideButton.add(a("Cancel").withHref(url).withClass("button"));
        return this;
    }

    /** Ends the form with the page's main button. */
    public FormTag submit(String label) {
        return end(label, "primary");
    }

    /** Ends it with a plain button, as in a table's row. */
    public FormTag plain(String label) {
        return end(label, "");
    }

    /** Ends it with a button for an act that takes something away. */
    public FormTag danger(String label) {
        return end(label, "danger");
    }

    private FormTag end(String label, String style) {
        FormTag form = form().withAction(action)
                .withMethod(posted ? "post" : "get")
                .withCondEnctype(multipart, "multipart/form-data");
        if (posted) {
            request.session.ifPresent(session -> form.with(hiddenField(Request.CSRF, session.csrfToken())));
            form.with(hiddenField(Request.FROM, request.here));
        }
        return form.withCondClass(!posted, "filter")
                .with(parts)
                .with(div(button(label).withType("submit").withClass(style))
                        .with(besideButton)
                        .withClass("actions"));
    }

    private Form field(String name, String label, Tag<?> control) {
        lastId = "field-" + request.fieldsMade++;
        lastControl = control.attr("id", lastId).attr("name", name);
        lastField = div(label(label).withFor(lastId), control).withClass("field");
        return add(lastField);
    }

    private static DomContent tick(String type, String name, Choice choice, boolean checked) {
        return label(
                        input().withType(type)
                                .withName(name)
                                .withValue(choice.value)
                                .withCondChecked(checked),
                        span(choice.label))
                .withClass("tick");
    }

    private static DomContent hiddenField(String name, String value) {
        return input().withType("hidden").withName(name).withValue(value);
    }

    private String shown(String name, String value) {
        return sent().filter(typed -> !typed.all(name).isEmpty())
                .map(typed -> typed.first(name))
                .orElse(value);
    }

    private Optional<Fields> sent() {
        return posted
                ? request.rejection
                        .filter(rejection -> rejection.action().equals(action.split("\\?", 2)[0]))
                        .map(Request.Rejection::typed)
                        .filter(typed -> hidden.entrySet().stream()
                                .allMatch(own -> typed.first(own.getKey()).equals(own.getValue())))
                : Optional.of(request.fields).filter(query -> !query.values().isEmpty());
    }
}
