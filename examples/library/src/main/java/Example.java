import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import java.nio.file.Path;

void main(String[] arguments) {
    try (Snapshot snapshot = Snapshot.open(Path.of(arguments[0]), Options.DEFAULTS)) {
        for (var finding : snapshot.check().findings()) {
            IO.println(finding.severity().label() + ": " + finding.headline());
            finding.path().forEach(step -> IO.println("  " + step.label()));
        }
        snapshot.analyze().retainers().forEach(root -> IO.println(root.name() + " retains " + root.retained()));
    }
}
