package dev.gclens.image.trace.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads the kernel's text files. A process can vanish at any time, and its files then read as empty. */
public final class Proc {
    private Proc() {}

    public static String path(int thread, String name) {
        return "/proc/" + thread + "/" + name;
    }

    /** One character for each byte, so that names survive whatever their encoding. */
    public static String read(String path) {
        try (InputStream input = new FileInputStream(path)) {
            return new String(input.readAllBytes(), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    public static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    /** What {@link #read} gave, as text to show or as a file's name. */
    public static String decode(String text) {
        return new String(bytes(text), UTF_8);
    }

    /** The first word after {@code name:} in a file such as {@code status}, or empty. */
    public static String field(String path, String name) {
        for (String line : read(path).split("\n", -1)) {
            if (line.startsWith(name + ":")) {
                return line.substring(name.length() + 1)
                        .strip()
                        .replace('\t', ' ')
                        .split(" ", -1)[0];
            }
        }
        return "";
    }

    /** A field that is given in kB, as bytes; 0 if it is absent. */
    public static long size(String path, String name) {
        return 1024 * Long.parseLong("0" + field(path, name));
    }

    /** A field that is a set of signals; empty if it is absent. */
    public static long signals(String path, String name) {
        return Long.parseUnsignedLong("0" + field(path, name), 16);
    }

    /** The entries of a folder of threads or descriptors. */
    public static List<Integer> numbersIn(String folder) {
        List<Integer> numbers = new ArrayList<>();
        String[] names = new File(folder).list();
        for (String name : names == null ? new String[0] : names) {
            numbers.add(Integer.valueOf(name));
        }
        return numbers;
    }
}
