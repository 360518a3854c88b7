"""What a student runs inside the unzipped handout."""
