package dev.gclens.image.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.image.debug.dwarf.Language;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ZIG | array_list.Aligned(array_list.Aligned(*my-app.Node,null),null)   | ArrayList(ArrayList(*Node))
            ZIG | *hash_map.HashMap([]const u8,?*a.b.V,hash_map.StringContext,80)  | *HashMap([]const u8, ?*V)
            ZIG | array_list.Aligned(struct { u8, u8 },null)                       | ArrayList(struct { u8, u8 })
            ZIG | array_list.Aligned(cut                                           | ArrayList(cut)
            CPP | vector<vector<int, std::allocator<int> >, std::allocator<X<int> > > | vector<vector<int>>
            CPP | vector<int, gc_allocator<int> >                                  | vector<int, gc_allocator<int> >
            """)
    void shortensNamesToWhatAProgrammerWrites(Language language, String defined, String written) {
        assertThat(TypeNames.shorten(defined, language)).isEqualTo(written);
    }
}
