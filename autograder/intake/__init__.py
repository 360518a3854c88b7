"""From files, archives and exports to Submissions."""
