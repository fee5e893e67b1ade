package dev.gclens.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Gives a jar's classes stack maps and Java 8's class version, at build time. picocli is compiled for Java 5, and the
 * JVM keeps such classes out of its start-up cache: loading and verifying them takes a third of a short run.
 */
public final class ClassUpgrade {
    private ClassUpgrade() {}

    /** The argument is the jar, which is replaced. */
    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        ByteArrayOutputStream upgraded = new ByteArrayOutputStream();
        try (URLClassLoader classes = new URLClassLoader(new URL[] {jar.toUri().toURL()});
                ZipInputStream in = new ZipInputStream(Files.newInputStream(jar));
                ZipOutputStream out = new ZipOutputStream(upgraded)) {
            ClassFile format = ClassFile.of(
                    ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                    ClassFile.ClassHierarchyResolverOption.of(
                            ClassHierarchyResolver.ofResourceParsing(classes).cached()));
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                String name = entry.getName();
                out.putNextEntry(new ZipEntry(name));
                out.write(
                        name.endsWith(".class") && !name.startsWith("META-INF/")
                                ? upgrade(format, in.readAllBytes())
                                : in.readAllBytes());
            }
        }
        Files.write(jar, upgraded.toByteArray());
    }

    private static byte[] upgrade(ClassFile format, byte[] old) {
        ClassFileVersion version = ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0);
        ClassTransform relabel =
                (builder, element) -> builder.with(element instanceof ClassFileVersion ? version : element);
        // Copying each method's code makes the library work out its stack map.
        return format.transformClass(
                format.parse(old),
                ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                        .andThen(relabel));
    }
}
