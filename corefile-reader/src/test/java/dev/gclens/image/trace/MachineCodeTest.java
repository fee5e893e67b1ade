package dev.gclens.image.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.Architecture;
import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.Instruction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** GNU as is the oracle for the code that the tracer writes and reads. */
class MachineCodeTest {
    @TempDir
    Path folder;

    private byte[] assemble(String prefix, String source) throws IOException {
        Files.writeString(folder.resolve("code.s"), source + "\n");
        Command.of(Tools.program(prefix + "as"), "code.s", "-o", "code.o")
                .in(folder)
                .output();
        Command.of(Tools.program(prefix + "objcopy"), "-O", "binary", "-j", ".text", "code.o", "code")
                .in(folder)
                .output();
        return Files.readAllBytes(folder.resolve("code"));
    }

    private byte[] x86(String source) throws IOException {
        return assemble("", ".intel_syntax noprefix\n" + source);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"FIRST_EQUALS | 2 | cmp w0, 2; b.ne 1f", "THIRD_AT_LEAST | 262144 | cmp x2, 0x40000; b.lo 1f"})
    void theStubForAarch64(Stub.Condition condition, int operand, String test) throws IOException {
        byte[] expected = assemble("aarch64-linux-gnu-", "hint 34; " + test + """
                ; mov x9, x0; mov x10, x1; mov x8, 178; svc 0; mov x1, 19; mov x8, 130; svc 0
                .org %d; mov x0, x9; mov x1, x10
                1: ldr x16, 2f; br x16
                2: .quad 0x123456789a""".formatted(Stub.STOP_OFFSET));

        assertThat(Stub.of(Architecture.AARCH64).orElseThrow().code(condition, operand, Signals.STOP, 0x12_3456_789AL))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mov rax, [rbx] | 3 | -1 | 0 | true",
                "mov r9, [r13+r12*8-16] | 13 | 12 | -16 | true",
                "and rax, [rsp+0x1234] | 4 | -1 | 0x1234 | true",
                "mov rdx, [rax*8+0x601000] | -1 | 0 | 0x601000 | true",
                "mov [rdi+8], rax | 7 | -1 | 8 | false",
                "mov eax, [rdi] | 7 | -1 | 0 | false",
                "cmp rax, [rdi] | 7 | -1 | 0 | false",
                "lock inc dword ptr [r8+4] | 8 | -1 | 4 | false",
                "movzx eax, byte ptr [rsi+rcx] | 6 | 1 | 0 | false",
                "movsd xmm0, [r14+24] | 14 | -1 | 24 | false",
                "pshufb xmm0, [rdx] | 2 | -1 | 0 | false",
                "vpcmpeqb ymm1, ymm0, [rdi] | 7 | -1 | 0 | false",
                "vmovdqu ymm1, [r9+r10] | 9 | 10 | 0 | false",
                "vmovdqu64 zmm16, [r11] | 11 | -1 | 0 | false"
            })
    void anOperandInMemory(String source, int base, int index, int displacement, boolean isLoad) throws IOException {
        byte[] code = x86(source);

        assertThat(Instruction.in(code).orElseThrow())
                .extracting(Instruction::length, Instruction::base, Instruction::index, Instruction::displacement)
                .containsExactly(code.length, base, index, displacement);
        assertThat(Instruction.endsInLoad(x86("add rsi, 8; " + source))).isEqualTo(isLoad);
        assertThat(Instruction.endsInStore(code)).isEqualTo(source.startsWith("mov ["));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lea rax, [rbx+8]",
                "nop dword ptr [rax]",
                "prefetcht0 [rax]",
                "mov rax, rbx",
                "ret",
                "vzeroupper",
                "bswap rax",
                "endbr64"
            })
    void anInstructionThatTouchesNoOperand(String source) throws IOException {
        assertThat(Instruction.in(x86(source))).isEmpty();
    }
}
