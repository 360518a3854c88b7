"""From a course to the zips that are given out."""
