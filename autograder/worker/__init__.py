"""The untrusted side. Nothing here imports the rest of the package."""
