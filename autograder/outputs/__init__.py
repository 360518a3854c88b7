"""From a Result to text, JSON, XML and pages."""
