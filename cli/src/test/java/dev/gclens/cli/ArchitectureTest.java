package dev.gclens.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.SnapshotException;
import org.junit.jupiter.api.Test;

/** Imports run one way. Maven holds the order of the modules; this holds what each may use of those below it. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/dev/gclens/fixtures/"))
            .importPackages("dev.gclens");

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.gclens.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void modulesUseOnlyThoseBelowThem() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.gclens.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.gclens.cli..", "picocli..")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.gclens.cli..", "dev.gclens.reports..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.gclens.reports..")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideInAPackage("dev.gclens.image..")
                .should()
                .dependOnClassesThat(productOutside("dev.gclens.image.."))
                .check(PRODUCT);
    }

    @Test
    void reportsKnowNothingOfMemory() {
        noClasses()
                .that()
                .resideInAPackage("dev.gclens.reports..")
                .should()
                .dependOnClassesThat(productOutside("dev.gclens.reports..", "dev.gclens.analyzer..")
                        .and(not(belongToAnyOf(Addresses.class, Range.class))))
                .check(PRODUCT);
    }

    @Test
    void theCommandLineKnowsNoCollector() {
        noClasses()
                .that()
                .resideInAPackage("dev.gclens.cli..")
                .should()
                .dependOnClassesThat(productOutside(
                        "dev.gclens.cli..", "dev.gclens.reports..", "dev.gclens.analyzer..", "dev.gclens.image.."))
                .check(PRODUCT);
    }

    @Test
    void theGateReadsOnlyResults() {
        noClasses()
                .that()
                .resideInAPackage("dev.gclens.analyzer.gate")
                .should()
                .dependOnClassesThat(productOutside("dev.gclens.analyzer.gate", "dev.gclens.analyzer.result")
                        .and(not(belongToAnyOf(SnapshotException.class))))
                .check(PRODUCT);
    }

    private static DescribedPredicate<JavaClass> productOutside(String... packages) {
        return resideInAPackage("dev.gclens..").and(resideOutsideOfPackages(packages));
    }
}
