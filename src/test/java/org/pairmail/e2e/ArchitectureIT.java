package org.pairmail.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The boundaries of docs/architecture.md. */
class ArchitectureIT {
    private static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
            .importPackages("org.pairmail");
    private static final String CORE = "org.pairmail.core..";

    /** By each module's package, the others that it may use. */
    private static final Map<String, String> MODULES = Map.ofEntries(
            entry("core", ""),
            entry("support", "core"),
            entry("protocol", "core support"),
            entry("mime", "core support"),
            entry("plugin", "core support protocol mime"),
            entry("spring", "plugin"),
            entry("credentials", "core support"),
            entry("serving", "core support protocol"),
            entry("kdc", "core support credentials protocol serving"),
            entry("gateway", "core support protocol mime serving"),
            entry("engine", "core support credentials protocol mime plugin"),
            entry("bridge", "core support credentials protocol mime plugin engine"),
            entry("desktop", "core support credentials protocol mime plugin engine bridge"),
            entry("cli", "core support credentials protocol mime plugin engine bridge"),
            entry("benchmarks", "core support credentials protocol mime plugin serving kdc gateway engine bridge"),
            entry(
                    "demo",
                    "core support credentials protocol mime plugin serving kdc gateway engine bridge desktop cli"));

    private static String packagesOf(String module) {
        return "org.pairmail." + module + "..";
    }

    private static String moduleOf(JavaClass type) {
        return type.getName().split("\\.", -1)[2];
    }

    private static void mayNotUse(String user, String... forbidden) {
        noClasses()
                .that()
                .resideInAPackage(user)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden)
                .check(ALL);
    }

    @Test
    void modulesUseOnlyThoseBelowThem() {
        for (JavaClass type : ALL) {
            String own = moduleOf(type);
            assertThat(type.getDirectDependenciesFromSelf().stream()
                            .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                            .filter(used -> used.getName().startsWith("org.pairmail."))
                            .map(ArchitectureIT::moduleOf))
                    .as(type.getName())
                    .isSubsetOf((own + " " + MODULES.get(own)).split(" "));
        }
    }

    @Test
    void anInternalPackageIsItsOwnModulesAlone() {
        assertThat(ALL.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(dependency -> dependency
                                .getTargetClass()
                                .getPackageName()
                                .matches("org\\.pairmail\\..*\\binternal\\b.*"))
                        .filter(dependency ->
                                !moduleOf(dependency.getOriginClass()).equals(moduleOf(dependency.getTargetClass()))))
                .isEmpty();
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("org.pairmail.(**)").should().beFreeOfCycles().check(ALL);
    }

    @Test
    void coreHasNoNetwork() {
        mayNotUse(CORE, "jakarta..", "javax.net..", "java.net.http..");
        noClasses()
                .that()
                .resideInAPackage(CORE)
                // It names the jars that it loads by file URLs.
                .and()
                .doNotHaveSimpleName("Jpbc")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(net|nio\\.channels)\\.(.*Socket.*|URL|.*URLConnection|InetAddress)")
                .check(ALL);
    }

    @Test
    void theLibrariesHaveNoUi() {
        for (String library : List.of("core", "support", "protocol", "mime", "plugin", "engine")) {
            mayNotUse(packagesOf(library), "javafx..", "java.awt..", "picocli..", "org.slf4j..");
        }
    }

    @Test
    void theLibrariesLeaveLoggingToTheirProgram() {
        for (String library : List.of("core", "protocol", "mime", "plugin", "engine")) {
            mayNotUse(packagesOf(library), "java.util.logging..");
        }
    }

    @Test
    void theFrontEndsReachServersOnlyThroughTheEngine() {
        for (String front : List.of("desktop", "cli")) {
            mayNotUse(packagesOf(front), "jakarta.mail..", "org.eclipse.angus..", "org.pairmail.protocol.client..");
        }
    }

    @Test
    void pairingsStayInsideCore() {
        noClasses()
                .that()
                .resideOutsideOfPackages(CORE, packagesOf("benchmarks"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.pairmail.core.pairing..", "org.pairmail.core.lattice..")
                .check(ALL);
    }

    @Test
    void fieldElementsHoldNoBigInteger() {
        noClasses()
                .that()
                .haveNameMatching(".*\\.builtin\\.(Fq|Limbs|Ladder|Unitary).*")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(BigInteger.class)
                .check(ALL);
    }

    @Test
    void theApiIsSmall() {
        List<JavaClass> api = ALL.stream()
                .filter(type -> type.getPackageName().matches("org.pairmail.(core|plugin)(.keywords|.provider)?"))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();

        assertThat(api)
                .filteredOn(type -> type.getPackageName().endsWith("core"))
                .hasSizeBetween(10, 14);
    }

    @Test
    void theApiLetsNobodyChooseItsRandomness() {
        List<JavaClass> api = ALL.stream()
                .filter(type -> type.getPackageName().matches("org.pairmail.(core|plugin)(.keywords|.provider)?"))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();

        assertThat(api.stream()
                        .flatMap(type -> type.getCodeUnits().stream())
                        .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(method -> method.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getName))
                .contains("java.io.InputStream")
                .noneMatch(name -> name.contains("Random")
                        || name.matches(
                                "org.pairmail.(core.(io|mix|pairing|lattice|delegation)|support|protocol|mime|plugin.keys)\\..*")
                        || name.contains("bouncycastle"));
    }
}
