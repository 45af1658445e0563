package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.pairmail.core.Curve;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.net.SignOnEnrolment;
import org.pairmail.kdc.SignOnSetup;
import org.pairmail.kdc.store.Limit;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.SignOnRefusal;
import org.pairmail.protocol.client.KdcClient;
import org.pairmail.support.Tokens;

/** One key server and one provider for all tests of a class. Each test has a person of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SignOnCase {
    FakeProvider provider;
    KeyServer server;
    String name;
    String email;

    @BeforeAll
    void startServers(@TempDir Path folder) throws IOException {
        provider = new FakeProvider();
        server = new KeyServer(folder, "example.test", Curve.A512, Optional.empty());
        for (Limit limit : Limit.values()) {
            server.administration().setLimit(limit, Limit.MAX);
        }
    }

    @BeforeEach
    void newPerson() throws IOException {
        name = "p" + Tokens.random(4);
        email = name + "@example.test";
        provider.secret = "";
        provider.logIn(name, email);
        turnOn(provider.registration());
    }

    @AfterAll
    void stopServers() {
        provider.close();
        server.close();
        assertThat(server.problems).isEmpty();
    }

    void turnOn(SignOnSetup.Registration registration) throws IOException {
        setup().turnOn(registration, Optional.of(server.secrets));
    }

    SignOnSetup setup() {
        return server.administration().signOn();
    }

    SignOnLink link() throws IOException {
        return setup().state().link();
    }

    SignOnEnrolment find(String typed) throws IOException {
        return SignOnEnrolment.byLink(server.profile(name), server.address(typed), link());
    }

    Invitation signIn(String typed) throws IOException {
        return find(typed).run(List.of(), FakeProvider::visit, Progress.none()).invitation();
    }

    KdcClient enrol(String typed) throws IOException {
        return new KdcClient(KeyServer.enrolDevice(signIn(typed)), KeyServer.OPTIONS);
    }

    void assertEnrolsAs(String typed, String person) throws IOException {
        assertThat(enrol(typed).memberStatus().holdings().get(0).address()).isEqualTo(person);
    }

    void assertRefused(SignOnRefusal refusal, String typed) {
        assertRefused(refusal, () -> signIn(typed));
    }

    static void assertRefused(SignOnRefusal refusal, ThrowingCallable act) {
        assertThatThrownBy(act).hasMessage(refusal.failure().getMessage());
    }

    String lastAudited() throws IOException {
        return server.audit().stream()
                .reduce((one, other) -> other)
                .orElseThrow()
                .detail();
    }
}
