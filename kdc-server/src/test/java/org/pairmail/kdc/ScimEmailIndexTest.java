package org.pairmail.kdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.kdc.scim.ScimApi;

class ScimEmailIndexTest extends ScimFixture {
    private static final String BY_EMAIL = "emails.value eq \"ann@example.test\"";
    private String ann;

    @BeforeEach
    void addAnn() throws IOException {
        ann = create("/Users", "{'userName': 'u1', 'emails': [{'type': 'work', 'value': 'Ann@example.test'}]}");
        user("bob");
    }

    private List<String> found(String filter) throws IOException {
        return get("/Users", "filter", filter).path("Resources").findValuesAsText("id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                BY_EMAIL,
                "emails eq \"ANN@example.test\"",
                "emails[type eq \"work\"].value eq \"ann@example.test\"",
                "emails[type eq \"work\" and value eq \"ann@example.test\"]"
            })
    void aSearchByEmailGoesThroughTheIndex(String filter) throws IOException {
        kdc.database.change(transaction -> transaction.scimEmails.remove(ann));
        assertThat(found(filter)).isEmpty();

        ScimApi.completeIndex(kdc);

        assertThat(found(filter)).containsExactly(ann);
    }

    @Test
    void theIndexFollowsAChange() throws IOException {
        set(ann, "emails[type eq \\'work\\'].value", "baker@example.test");
        assertThat(found(BY_EMAIL.replace("ann", "baker"))).containsExactly(ann);
    }

    @Test
    void aFalseEntryFindsNobody() throws IOException {
        kdc.database.change(transaction -> transaction.scimEmails.put(ann, List.of("eve@example.test")));
        assertThat(found(BY_EMAIL.replace("ann", "eve"))).isEmpty();
    }
}
