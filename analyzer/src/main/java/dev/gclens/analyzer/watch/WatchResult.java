package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.gate.Checked;
import dev.gclens.analyzer.result.Limit;
import java.util.List;

/**
 * What came of running a command.
 *
 * @param exitCode as a shell gives it: 128 plus the number of a fatal signal
 * @param signal the name of the signal that killed the command, or empty
 * @param programs those that used a collector, in the order in which they started
 * @param limits those that belong to no one program
 */
public record WatchResult(int exitCode, String signal, List<WatchedProgram> programs, List<Limit> limits) {
    /** For a gate. */
    public List<Checked> checked() {
        return programs.stream()
                .map(program -> new Checked(program.result().program(), program.result(), program.retainers()))
                .toList();
    }
}
