"""What every other module uses: errors, checks of input, files and size limits."""
