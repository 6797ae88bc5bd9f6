"""Find work that shares something rare. It is shown to the instructor, and changes no mark."""
