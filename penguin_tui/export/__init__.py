"""Taking results away: files, reports, rows and command lines."""
