package dev.gclens.reports.html;

import dev.gclens.analyzer.atlas.AddressSpace;
import dev.gclens.analyzer.atlas.Atlas;
import dev.gclens.analyzer.atlas.BlockMap;
import dev.gclens.image.Range;
import dev.gclens.reports.json.JsonDocument;
import java.io.IOException;
import java.util.Map;

/** The maps, as the page's script reads them. They are no part of the JSON report's schema. */
final class AtlasJson {
    private AtlasJson() {}

    static void fields(Atlas atlas, JsonDocument json) throws IOException {
        json.object("window", () -> range(atlas.addressSpace().window(), json));
        json.objects("regions", atlas.addressSpace().regions(), AtlasJson::region);
        json.number("tile_bytes", atlas.blocks().tileBytes());
        json.objects("tiles", atlas.blocks().tiles(), AtlasJson::tile);
    }

    private static void region(AddressSpace.Region region, JsonDocument json) throws IOException {
        range(region.range(), json);
        json.text("role", region.role().label());
        json.text("name", region.name());
        json.number("bytes", region.bytes());
        json.number("pointers", region.pointers());
        json.texts("findings", region.findings());
    }

    private static void tile(BlockMap.Tile tile, JsonDocument json) throws IOException {
        json.address("address", tile.address());
        for (Map.Entry<BlockMap.Part, Long> part : tile.bytes().entrySet()) {
            json.number(part.getKey().label(), part.getValue());
        }
    }

    private static void range(Range range, JsonDocument json) throws IOException {
        json.address("start", range.start());
        json.address("end", range.end());
    }
}
