package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Rewrites libraries' jars at build time, so that the JVM's start-up cache can hold them. The cache leaves out classes
 * compiled for Java 5, as picocli's are, and loading those makes a short run a tenth longer. A cache that holds a sealed
 * package, as xz's is, stops the JVM from starting once the jar's path has changed.
 */
public final class CacheableJars {
    private CacheableJars() {}

    /** The arguments are the jars, which are replaced. */
    public static void main(String[] arguments) throws IOException {
        for (String jar : arguments) {
            rewrite(Path.of(jar));
        }
    }

    private static void rewrite(Path jar) throws IOException {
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
                byte[] bytes = in.readAllBytes();
                if (name.equals(JarFile.MANIFEST_NAME)) {
                    bytes = new String(bytes, UTF_8)
                            .replace("Sealed: true", "Sealed: false")
                            .getBytes(UTF_8);
                } else if (name.endsWith(".class") && format.parse(bytes).majorVersion() < ClassFile.JAVA_6_VERSION) {
                    bytes = upgrade(format, bytes);
                }
                out.write(bytes);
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
