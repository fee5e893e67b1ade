package dev.gclens.analyzer.result;

/** The kinds of finding. */
public enum Rule implements Labelled {
    INVISIBLE_POINTER("The program holds an object only where the collector does not look."),
    DANGLING_POINTER("The program holds pointers to objects that the collector has already freed."),
    FALSE_RETENTION("Memory is kept only by a word that is not a reference."),
    LEAK("Memory will never be reclaimed, though the program cannot use it."),
    HEAP_CORRUPTION("The program has damaged the heap."),
    WASTE("The process is much larger than what it uses.");

    private final String description;

    Rule(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }
}
