package dev.gclens.image.symbol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemanglerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *Mailer#deliver:Nil                                    | Mailer#deliver
            *Array(Job)@Array(T)#push<Job>:Array(Job)              | Array(Job)#push
            *HTTP::Server::Response#write<Slice(UInt8)>:Nil        | HTTP::Server::Response#write
            *Hash(String, Int32)@Hash(K, V)#[]=<String, Int32>:Int32 | Hash(String, Int32)#[]=
            *String::Builder::new<Int32>:String::Builder           | String::Builder::new
            *raise<IndexError>:NoReturn                            | raise
            addJob__pureZqueues_u12                                | queues.addJob
            newObj__system_5412                                    | system.newObj
            __libc_start_main                                      | __libc_start_main
            list__push                                             | list__push
            """)
    void namesAreAsTheSourceSpellsThem(String symbol, String name) {
        assertThat(Demangler.demangle(symbol)).isEqualTo(name);
    }
}
