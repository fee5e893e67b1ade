package dev.gclens.reports.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.gate.Checked;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.reports.Printable;
import dev.gclens.reports.Results;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class JunitXmlTest {
    @Test
    void hasACaseForEachFingerprintAndEachCleanRule() throws Exception {
        Document xml = parse(Results.render(JunitXml::write, Results.gate(Results.HOSTILE)));
        assertThat(query(xml, "concat(//testsuite/@tests, ' ', count(//testcase))"))
                .isEqualTo("9 9");
        assertThat(query(xml, "concat(//testsuite/@failures, //testsuite/@errors, //testsuite/@skipped)"))
                .isEqualTo("212");
        assertThat(query(xml, "count(//testcase[@name = preceding::testcase/@name])"))
                .isEqualTo("0");
        assertThat(query(xml, "//testcase[@name='mmap 9f2c41d07ab3e655']/failure"))
                .contains("fix: give the list", Printable.of(Results.HOSTILE));
        assertThat(query(xml, "count(//testcase[@name='no leak'][not(*)])")).isEqualTo("1");
    }

    @Test
    void passesNoRuleIfNothingWasChecked() throws Exception {
        Document xml = parse(Results.render(
                JunitXml::write, Gate.DEFAULT.judge(List.of(), List.of(new Limit("no collector", true)))));
        assertThat(query(xml, "concat(count(//testcase), ' ', //error/@message)"))
                .isEqualTo("1 no collector");
    }

    @Test
    void staysUnderGitLabsLimit() throws Exception {
        Finding[] findings = IntStream.range(0, 20_000)
                .mapToObj(number -> Results.staleWord("→".repeat(200), "f" + number))
                .toArray(Finding[]::new);
        GateReport report = Gate.DEFAULT.judge(
                List.of(new Checked("core", Results.check("a.out", List.of(), findings))), List.of());
        String xml = Results.render(JunitXml::write, report);
        assertThat(xml.getBytes(UTF_8).length).isLessThan(30_000_000);
        assertThat(xml.contains("further findings")).isTrue();
    }

    private static Document parse(String xml) throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(xml.getBytes(UTF_8)));
    }

    private static String query(Document xml, String expression) throws Exception {
        return XPathFactory.newInstance().newXPath().evaluate(expression, xml);
    }
}
