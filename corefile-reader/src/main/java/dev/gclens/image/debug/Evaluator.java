package dev.gclens.image.debug;

import dev.gclens.image.Memory;
import dev.gclens.image.debug.dwarf.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;

/**
 * Evaluates DWARF expressions (DWARF 5, sections 2.5 and 2.6) in one frame. What needs more than the frame, such as a
 * value on entry to the function, is lost.
 *
 * @param registers by DWARF number
 * @param frameAddress the canonical frame address, or 0 if unknown; likewise the two that follow
 */
record Evaluator(
        Memory memory, long bias, List<Piece> registers, long frameAddress, long frameBase, long threadLocalBlock) {
    private static final int PIECE = 0x93;
    private static final int FIRST_LITERAL = 0x30;
    private static final int FIRST_REGISTER = 0x50;
    private static final int FIRST_BASED = 0x70;
    private static final int REGISTER = 0x90;

    /** The pieces of a variable. */
    List<Piece> locate(List<Operation> expression) {
        List<Piece> pieces = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < expression.size(); i++) {
            if (expression.get(i).code() == PIECE) {
                pieces.add(place(expression.subList(start, i))
                        .withSize(expression.get(i).first()));
                start = i + 1;
            }
        }
        return pieces.isEmpty() ? List.of(place(expression)) : pieces;
    }

    /** The address that an expression gives, or the value of the register that it names; 0 if unknown. */
    long address(List<Operation> expression) {
        Piece place = place(expression);
        return place instanceof Piece.InMemory found && registerOf(expression) < 0
                ? found.address()
                : place.word(memory).orElse(0);
    }

    Piece place(List<Operation> expression) {
        if (expression.isEmpty()) {
            return new Piece.Lost(0);
        }
        if (registerOf(expression) >= 0) {
            return register(registerOf(expression));
        }
        Deque<Long> stack = new ArrayDeque<>();
        for (int i = 0; i < expression.size(); i++) {
            Operation operation = expression.get(i);
            if (operation.code() == Operation.STACK_VALUE && i == expression.size() - 1 && !stack.isEmpty()) {
                return new Piece.Computed(0, stack.pop());
            }
            // Zig gives the offset of a thread-local variable as if it were an address.
            boolean isOffset =
                    i + 1 < expression.size() && expression.get(i + 1).isThreadLocal();
            OptionalLong result = isOffset ? OptionalLong.of(operation.first()) : apply(operation, stack);
            if (result.isEmpty()) {
                return new Piece.Lost(0);
            }
            stack.push(memory.wordSize() == 8 ? result.getAsLong() : result.getAsLong() & 0xffffffffL);
        }
        return stack.isEmpty() ? new Piece.Lost(0) : new Piece.InMemory(0, stack.pop());
    }

    private static long registerOf(List<Operation> expression) {
        int code = expression.size() == 1 ? expression.getFirst().code() : 0;
        if (code == REGISTER) {
            return expression.getFirst().first();
        }
        return code >= FIRST_REGISTER && code < FIRST_BASED ? code - FIRST_REGISTER : -1;
    }

    private OptionalLong apply(Operation operation, Deque<Long> stack) {
        int code = operation.code();
        long operand = operation.first();
        if (code >= FIRST_LITERAL && code < FIRST_REGISTER) {
            return OptionalLong.of(code - FIRST_LITERAL);
        }
        if (code >= FIRST_BASED && code < REGISTER) {
            return based(code - FIRST_BASED, operand);
        }
        return switch (code) {
            case Operation.ADDRESS -> OptionalLong.of(operand + bias);
            case 0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x0f, 0x10, 0x11 /* const */ -> OptionalLong.of(operand);
            case 0x91 /* fbreg */ -> offset(frameBase, operand);
            case 0x92 /* bregx */ -> based(operand, operation.second());
            case 0x9c /* call_frame_cfa */ -> offset(frameAddress, 0);
            default -> stack.isEmpty() ? OptionalLong.empty() : applyToTop(operation, stack.pop(), stack);
        };
    }

    private OptionalLong applyToTop(Operation operation, long top, Deque<Long> stack) {
        if (operation.isThreadLocal()) {
            return offset(threadLocalBlock, top);
        }
        return switch (operation.code()) {
            case 0x06 /* deref */ -> new Piece.InMemory(0, top).word(memory);
            case 0x1f /* neg */ -> OptionalLong.of(-top);
            case 0x20 /* not */ -> OptionalLong.of(~top);
            case 0x23 /* plus_uconst */ -> OptionalLong.of(top + operation.first());
            default -> stack.isEmpty() ? OptionalLong.empty() : combine(operation.code(), stack.pop(), top);
        };
    }

    private static OptionalLong combine(int code, long left, long right) {
        return switch (code) {
            case 0x1a /* and */ -> OptionalLong.of(left & right);
            case 0x1c /* minus */ -> OptionalLong.of(left - right);
            case 0x1e /* mul */ -> OptionalLong.of(left * right);
            case 0x21 /* or */ -> OptionalLong.of(left | right);
            case 0x22 /* plus */ -> OptionalLong.of(left + right);
            case 0x24 /* shl */ -> OptionalLong.of(left << right);
            case 0x25 /* shr */ -> OptionalLong.of(left >>> right);
            case 0x26 /* shra */ -> OptionalLong.of(left >> right);
            case 0x27 /* xor */ -> OptionalLong.of(left ^ right);
            case 0x2a /* ge */ -> OptionalLong.of(left >= right ? 1 : 0);
            default -> OptionalLong.empty();
        };
    }

    private Piece register(long number) {
        return number >= 0 && number < registers.size() ? registers.get((int) number) : new Piece.Lost(0);
    }

    private OptionalLong based(long register, long offset) {
        OptionalLong value = register(register).word(memory);
        return value.isEmpty() ? value : OptionalLong.of(value.getAsLong() + offset);
    }

    private static OptionalLong offset(long base, long offset) {
        return base == 0 ? OptionalLong.empty() : OptionalLong.of(base + offset);
    }
}
