package dev.gclens.reports.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.gclens.analyzer.result.ObjectGraph;
import dev.gclens.image.Addresses;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;

/** The kept objects as a V8 heap snapshot. DevTools scans for the keys, so their order is part of the format. */
public final class HeapSnapshot {
    /** V8's own lists, since readers look some of the types up by name. */
    private static final String META = """
            {"node_fields":["type","name","id","self_size","edge_count"],\
            "node_types":[["hidden","array","string","object","code","closure","regexp","number","native","synthetic",\
            "concatenated string","sliced string","symbol","bigint"],"string","number","number","number"],\
            "edge_fields":["type","name_or_index","to_node"],\
            "edge_types":[["context","element","property","internal","hidden","shortcut","weak"],\
            "string_or_number","node"]}""";

    private static final int NODE_FIELDS = 5;
    private static final int OBJECT = 3;
    private static final int SYNTHETIC = 9;
    private static final int ELEMENT = 1;
    private static final long MAX_NUMBER = 0xFFFF_FFFFL;

    /** DevTools parses all names as one string, so in a larger graph the objects of a type share one. */
    private static final int MAX_ADDRESSED_NODES = 2_000_000;

    private final ObjectGraph graph;
    private final JsonGenerator json;
    private final boolean addressed;
    private final Map<String, Integer> sharedNames = new LinkedHashMap<>();
    private long edges;

    private HeapSnapshot(ObjectGraph graph, JsonGenerator json, boolean addressed) {
        this.graph = graph;
        this.json = json;
        this.addressed = addressed;
    }

    public static void write(ObjectGraph graph, OutputStream out, Presentation presentation) throws IOException {
        try (JsonGenerator json = JsonDocument.FACTORY.createGenerator(out)) {
            HeapSnapshot writer = new HeapSnapshot(graph, json, graph.nodeCount() <= MAX_ADDRESSED_NODES);
            json.writeStartObject();
            writer.heading();
            writer.nodes();
            writer.edges();
            writer.strings();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    private void heading() throws IOException {
        long total = 0;
        for (int node = 0; node < graph.nodeCount(); node++) {
            total += edgeCount(node);
        }
        json.writeObjectFieldStart("snapshot");
        json.writeFieldName("meta");
        json.writeRawValue(META);
        json.writeNumberField("node_count", graph.nodeCount());
        json.writeNumberField("edge_count", total);
        json.writeEndObject();
    }

    private void nodes() throws IOException {
        json.writeArrayFieldStart("nodes");
        for (int index = 0; index < graph.nodeCount(); index++) {
            ObjectGraph.Node node = graph.node(index);
            // DevTools measures distances only from the roots that are not synthetic.
            json.writeNumber(index == 0 ? SYNTHETIC : OBJECT);
            json.writeNumber(addressed ? index : sharedNames.computeIfAbsent(node.name(), _ -> sharedNames.size()));
            // V8 gives its own objects odd ids.
            json.writeNumber(2L * index + 1);
            json.writeNumber(Math.min(node.bytes(), MAX_NUMBER));
            json.writeNumber(edgeCount(index));
        }
        json.writeEndArray();
    }

    private void edges() throws IOException {
        json.writeArrayFieldStart("edges");
        for (int node = 0; node < graph.nodeCount(); node++) {
            graph.forEachEdge(node, (position, target) -> {
                json.writeNumber(ELEMENT);
                json.writeNumber(position);
                json.writeNumber((long) target * NODE_FIELDS);
            });
        }
        json.writeEndArray();
    }

    private void strings() throws IOException {
        json.writeArrayFieldStart("strings");
        for (int node = 0; addressed && node < graph.nodeCount(); node++) {
            json.writeString(withAddress(graph.node(node)));
        }
        for (String name : sharedNames.keySet()) {
            json.writeString(Printable.of(name));
        }
        json.writeEndArray();
    }

    /** DevTools groups a name in angle brackets by its first word, so the type's own spaces must not break. */
    private static String withAddress(ObjectGraph.Node node) {
        String name = Printable.of(node.name());
        return node.address() == 0
                ? name
                : "<" + name.replace(' ', '\u00a0') + " " + Addresses.hex(node.address()) + ">";
    }

    private long edgeCount(int node) throws IOException {
        edges = 0;
        graph.forEachEdge(node, (_, _) -> edges++);
        return edges;
    }
}
