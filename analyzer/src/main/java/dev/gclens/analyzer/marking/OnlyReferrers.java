package dev.gclens.analyzer.marking;

/** What is known of the objects to which just one other refers. The way to those needs no search. */
@FunctionalInterface
public interface OnlyReferrers {
    OnlyReferrers UNKNOWN = (_, _) -> -1;

    /** The object so many references above a cell, if each on the way has only one referrer; otherwise -1. */
    int above(int cell, int steps);
}
