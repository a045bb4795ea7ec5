"""What the reports of benchmarks and studies share: their blocks, their plots' style and the HTML page."""
