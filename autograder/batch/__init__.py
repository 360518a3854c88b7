"""From a class export to a gradebook, on this machine or on a cluster."""
