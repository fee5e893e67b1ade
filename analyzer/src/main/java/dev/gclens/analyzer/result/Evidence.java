package dev.gclens.analyzer.result;

/**
 * What one rule made of some words. docs/evidence.md lists the rules.
 *
 * @param supports whether it speaks for the finding or against it
 */
public record Evidence(String rule, boolean supports) {
    /** As in {@code allocator-link refutes}. */
    @Override
    public String toString() {
        return rule + (supports ? " supports" : " refutes");
    }
}
