package dev.gclens.reports.json;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Site;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.result.Step;
import dev.gclens.image.Addresses;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The fields of a finding and of the steps of a path. */
final class FindingJson {
    private FindingJson() {}

    static void fields(Finding finding, JsonDocument json) throws IOException {
        json.text("rule", finding.rule().label());
        json.text("cause", finding.cause().label());
        json.text("severity", finding.severity().label());
        json.text("confidence", finding.confidence().label());
        json.number("objects", finding.stake().objects());
        json.number("bytes", finding.stake().bytes());
        json.text("fingerprint", finding.fingerprint());
        json.text("headline", finding.headline());
        json.text("message", finding.message());
        json.objects("evidence", finding.evidence(), FindingJson::evidence);
        json.text("fix", finding.fix());
        json.object("holder", () -> holder(finding.holder(), json));
        json.texts("examples", finding.examples().stream().map(Addresses::hex).toList());
        json.objects("path", finding.path(), FindingJson::step);
        if (!finding.sites().isEmpty()) {
            json.object("sites", () -> {
                for (Site site : finding.sites().stream().filter(Site::isKnown).toList()) {
                    json.objects(site.role().label(), site.calls(), FindingJson::call);
                }
            });
        }
    }

    static void call(Call call, JsonDocument json) throws IOException {
        json.text("function", call.function());
        location(call.location(), json);
        json.text("module", call.module());
        json.address("offset", call.offset());
    }

    private static void holder(Finding.Holder holder, JsonDocument json) throws IOException {
        json.address("address", holder.address());
        json.text("name", holder.name());
        location(holder.location(), json);
    }

    private static void location(@Nullable SourceLocation location, JsonDocument json) throws IOException {
        if (location != null) {
            json.text("file", location.file());
            json.number("line", location.line());
        }
    }

    static void step(Step step, JsonDocument json) throws IOException {
        json.address("address", step.address());
        json.text("label", step.label());
        json.text("word", step.word());
        json.number("repeats", step.repeats());
        if (step.target() != 0) {
            json.address("target", step.target());
        }
        json.text("detail", step.detail());
        json.text("link", step.link().label());
        json.text("remark", step.remark());
    }

    static void evidence(Evidence evidence, JsonDocument json) throws IOException {
        json.text("rule", evidence.rule());
        json.flag("supports", evidence.supports());
    }
}
