package dev.gclens.reports;

import java.util.Objects;

/** This release of gclens. */
public final class Product {
    private Product() {}

    /** The version in the jar's manifest. Classes outside a jar have none. */
    public static String version() {
        return Objects.requireNonNullElse(Product.class.getPackage().getImplementationVersion(), "unreleased");
    }
}
